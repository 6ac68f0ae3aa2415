mod cards;
mod certificates;
mod contract;
mod disk;
mod link;
mod programmers;
mod rig;
mod signatures;
