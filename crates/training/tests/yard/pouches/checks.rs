//! What must hold of the three stations.

use std::collections::BTreeSet;

use domain::tag::State;
use station::command::*;

use crate::{
    office::{Arrival, numbers},
    people::truck,
    pouches::{NAMES, Operator, people::MARKS},
};

impl Operator {
    /// After every step.
    pub fn check(&self) {
        let mut changes = BTreeSet::new();
        for Arrival { operation, tid, values, .. } in &self.office.arrivals {
            let marks = MARKS.map(|name| values.get(name));
            assert!(changes.insert((operation.name(), tid, marks)), "the {operation} of {tid} came twice");
        }
        for (station, name) in NAMES.iter().enumerate() {
            for tid in self.ready(station) {
                assert_eq!(self.shelves.get(&tid), Some(&station), "{tid} counts in the stock of {name}");
            }
        }
    }

    pub fn check_all_agree(&self) {
        for (tid, fitting) in &self.fittings {
            let (bound, is_cancelled) = (self.office.bound.get(tid), self.office.cancelled.contains(tid));
            assert!(bound.is_none_or(|bound| *bound == numbers(&truck(fitting.truck))));
            let is_accounted_for = bound.is_some() || is_cancelled || fitting.is_given_up || fitting.is_forgotten;
            assert!(is_accounted_for, "the installation of {tid} is lost");
            for (station, shop) in self.shops.iter().enumerate() {
                let must_know = station == fitting.tries[0].0 && !fitting.is_forgotten;
                let state = shop.tag(tid).map_or(State::Blank, |tag| tag.state);
                let agrees = match state {
                    State::Bound => bound.is_some(),
                    State::Cancelled => is_cancelled,
                    State::Scrapped => bound.is_none() || fitting.is_forgotten,
                    State::Fitted | State::Refused | State::Cancelling => false,
                    _ => !must_know,
                };
                assert!(agrees, "{tid} is {state} at {}, and the back office has {bound:?}", NAMES[station]);
            }
        }
        for (station, shop) in self.shops.iter().enumerate() {
            assert_eq!(self.tags(station, State::InTransit), [], "in transit from {}", NAMES[station]);
            shop.supervisor(VerifyAudit {}).unwrap();
        }
    }

    pub fn check_old_pouches_do_no_harm(&mut self) {
        let delivered = (0..self.pouches.len()).filter(|pouch| self.pouches[*pouch].was_delivered);
        let mut pouches: Vec<_> = delivered.collect();
        self.random.shuffle(&mut pouches);
        pouches.into_iter().take(10).for_each(|pouch| _ = self.deliver(pouch));
        self.settle();
        self.check();
        self.check_all_agree();
    }
}
