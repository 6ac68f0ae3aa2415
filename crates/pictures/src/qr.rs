//! Finding the large QR codes in a picture, at the least cost that finds them all.
//!
//! A small copy of the picture is searched first. A code that is seen there and cannot be read is cut out of the
//! original and read by itself. Only a picture that is still in doubt is searched at greater sizes.

use rxing::{
    Binarizer, Luma8Source, Point,
    common::{BitMatrix, DetectorRXingResult, HybridBinarizer, cpp_essentials::ConcentricPattern},
    qrcode::cpp_port::{
        decoder::Decode,
        detector::{FindFinderPatterns, FinderPatternSet, GenerateFinderPatternSets, SampleQR},
    },
};

use crate::{Grey, grey::Area};

/// The longest side of the copy that is searched first, in pixels.
const SURVEY_SIDE: f32 = 1400.0;
/// And of a picture that one code fills.
const GLANCE_SIDE: f32 = 360.0;
/// Enlarging a picture by more shows nothing new.
const MOST_ENLARGED: f32 = 2.2;
/// A large code is one of version 10 or more.
const LEAST_MODULES: u32 = 57;
/// Between two corner marks of a large code, as a blurred picture suggests it.
const LIKELY_MODULES: std::ops::Range<f32> = 35.0..130.0;
const MODULES_IN_A_MARK: f32 = 7.0;
/// With fewer pixels to a module, one code may be read while another beside it is not even seen.
const SURE_MODULE_PIXELS: f32 = 2.3;
/// The pixels to a module at which a code that was cut out is read.
const CLOSE_MODULE_PIXELS: f32 = 5.0;
/// Print and noise can look like corner marks, so each search looks closely at this many places that give nothing.
const MOST_FRUITLESS_LOOKS: usize = 4;

#[derive(Default)]
pub struct Codes {
    /// The raw bytes of each code, once.
    pub read: Vec<Vec<u8>>,
    /// Whether a large code was seen that could not be read.
    pub has_unread: bool,
}

impl Codes {
    pub fn add(&mut self, other: Self) {
        for code in other.read {
            if !self.read.contains(&code) {
                self.read.push(code);
            }
        }
        self.has_unread |= other.has_unread;
    }
}

/// How the whole picture is prepared for one search. Each has the longest side that it is scaled to.
#[derive(Clone, Copy)]
enum Pass {
    Plain(f32),
    Enhanced(f32),
    /// A phone in dark mode may show a document light on dark.
    Inverted(f32),
}

const PASSES: [Pass; 6] = [
    Pass::Plain(SURVEY_SIDE),
    Pass::Plain(2.0 * SURVEY_SIDE),
    Pass::Plain(4.0 * SURVEY_SIDE),
    Pass::Enhanced(2.0 * SURVEY_SIDE),
    // A screen that fills the picture shows its own pixels, which only a small copy smooths away.
    Pass::Plain(SURVEY_SIDE / 2.0),
    Pass::Inverted(1.5 * SURVEY_SIDE),
];

/// Searches once, as suits a picture of one code that a program drew.
pub fn glance(picture: &Grey) -> Codes {
    search(picture, &[Pass::Plain(GLANCE_SIDE)])
}

pub fn find(picture: &Grey) -> Codes {
    search(picture, &PASSES)
}

fn search(picture: &Grey, passes: &[Pass]) -> Codes {
    let mut search = Search { picture, read: Vec::new(), unread: Vec::new() };
    for (number, pass) in passes.iter().enumerate() {
        let (Pass::Plain(side) | Pass::Enhanced(side) | Pass::Inverted(side)) = *pass;
        let wanted = side / picture.longest_side();
        let scale = match number {
            0 => wanted.min(1.0),
            // The pass before has shown all that there is.
            2 if wanted > MOST_ENLARGED => continue,
            2 => wanted.min(1.0),
            _ => wanted.min(MOST_ENLARGED),
        };
        if search.run(*pass, scale) == Some(Outcome::Complete) {
            break;
        }
    }
    let has_unread = search.unread.iter().any(|place| !search.has_read_at(*place));
    let mut codes = Codes::default();
    codes.add(Codes { read: search.read.into_iter().map(|symbol| symbol.bytes).collect(), has_unread });
    codes
}

/// Where three corner marks put a code.
#[derive(Clone, Copy)]
struct Place {
    /// The middles of the marks, and the corner that has none.
    corners: [Point; 4],
    /// The width of a mark.
    mark: f32,
}

impl Place {
    fn of(marks: &FinderPatternSet) -> Self {
        let (corner, right, below) = (marks.tl.p, marks.tr.p, marks.bl.p);
        let mark = (marks.tl.size + marks.tr.size + marks.bl.size) as f32 / 3.0;
        Self { corners: [corner, right, below, right + below - corner], mark }
    }

    fn scaled(self, scale: f32) -> Self {
        Self { corners: self.corners.map(|corner| corner * scale), mark: self.mark * scale }
    }

    fn sides(self) -> [f32; 2] {
        [1, 2].map(|other| self.corners[0].distance(self.corners[other]))
    }

    fn side(self) -> f32 {
        self.sides().iter().sum::<f32>() / 2.0
    }

    fn middle(self) -> Point {
        (self.corners[1] + self.corners[2]) / 2.0
    }

    fn is_like_a_large_code(self) -> bool {
        let [across, down] = self.sides();
        let modules = self.side() / self.mark * MODULES_IN_A_MARK;
        LIKELY_MODULES.contains(&modules) && across.max(down) < 1.5 * across.min(down)
    }

    fn area(self, margin: f32) -> Area {
        let bound = |along: fn(&Point) -> f32, pick: fn(f32, f32) -> f32| {
            self.corners.iter().map(along).reduce(pick).unwrap_or_default()
        };
        Area {
            left: bound(|corner| corner.x, f32::min) - margin,
            top: bound(|corner| corner.y, f32::min) - margin,
            right: bound(|corner| corner.x, f32::max) + margin,
            bottom: bound(|corner| corner.y, f32::max) + margin,
        }
    }

    fn covers(self, point: Point) -> bool {
        self.area(self.mark / 2.0).contains(point.x, point.y)
    }
}

struct Symbol {
    bytes: Vec<u8>,
    /// Along one side.
    modules: u32,
    place: Place,
}

impl Symbol {
    fn is_large(&self) -> bool {
        self.modules >= LEAST_MODULES
    }

    fn module_pixels(&self) -> f32 {
        self.place.side() / (self.modules as f32 - MODULES_IN_A_MARK)
    }
}

/// What the library makes of one picture.
#[derive(Default)]
struct Sight {
    read: Vec<Symbol>,
    /// Where a large code may be, the likeliest first.
    suspected: Vec<Place>,
    /// Where one certainly is.
    unread: Vec<Place>,
    marks: Vec<ConcentricPattern>,
}

impl Sight {
    fn of(picture: &Grey) -> Option<Self> {
        let source = Luma8Source::new_with_slice(&picture.pixels, picture.width as u32, picture.height as u32).ok()?;
        let binarizer = HybridBinarizer::new(source);
        let black = binarizer.get_black_matrix().ok()?;
        let mut sight = Self { marks: FindFinderPatterns(black, true, 0), ..Self::default() };
        let mut used = Vec::new();
        for marks in GenerateFinderPatternSets(&mut sight.marks) {
            if [marks.tl, marks.tr, marks.bl].iter().any(|mark| used.contains(mark)) {
                continue;
            }
            let place = Place::of(&marks);
            let sampled = SampleQR(black, &marks).ok();
            let grid = sampled.as_ref().map(|sampled| sampled.getBits());
            let decoded = grid.and_then(|grid| Decode(grid).ok()).filter(|decoded| decoded.isValid());
            if let Some((decoded, grid)) = decoded.zip(grid) {
                used.extend([marks.tl, marks.tr, marks.bl]);
                sight.read.push(Symbol { bytes: decoded.content().bytes().to_vec(), modules: grid.width(), place });
            } else if place.is_like_a_large_code() {
                sight.suspected.push(place);
                sight.unread.extend(grid.is_some_and(is_a_large_code).then_some(place));
            }
        }
        Some(sight)
    }
}

/// Between its corner marks, a code has a row and a column whose modules alternate.
fn is_a_large_code(grid: &BitMatrix) -> bool {
    const TIMING_LINE: u32 = 6;
    let between = 8..grid.width().saturating_sub(8);
    let modules = between.clone().flat_map(|at| [(at, TIMING_LINE), (TIMING_LINE, at)]);
    let alternating = modules.filter(|(x, y)| grid.get(*x, *y) == ((x + y) % 2 == 0)).count();
    grid.width() >= LEAST_MODULES && alternating * 10 >= 2 * between.len() * 8
}

#[derive(PartialEq)]
enum Outcome {
    /// A large code was read, and nothing hints at one that was not.
    Complete,
    InDoubt,
}

/// Its places are in the picture's own pixels.
struct Search<'a> {
    picture: &'a Grey,
    read: Vec<Symbol>,
    unread: Vec<Place>,
}

impl Search<'_> {
    fn has_read_at(&self, place: Place) -> bool {
        self.is_in_a_read_code(place.middle()) || place.corners[..3].iter().any(|mark| self.is_in_a_read_code(*mark))
    }

    fn is_in_a_read_code(&self, point: Point) -> bool {
        self.read.iter().any(|symbol| symbol.place.covers(point))
    }

    /// None where the picture is too small to be prepared so.
    fn run(&mut self, pass: Pass, scale: f32) -> Option<Outcome> {
        let scaled = if scale == 1.0 { None } else { Some(self.picture.scaled(scale)?) };
        let copy = scaled.as_ref().unwrap_or(self.picture);
        let sight = match pass {
            Pass::Plain(_) => Sight::of(copy)?,
            Pass::Enhanced(_) => Sight::of(&copy.enhanced(CLOSE_MODULE_PIXELS)?)?,
            Pass::Inverted(_) => Sight::of(&copy.inverted())?,
        };
        for symbol in sight.read {
            self.keep(Symbol { place: symbol.place.scaled(1.0 / scale), ..symbol });
        }
        self.unread.extend(sight.unread.iter().map(|place| place.scaled(1.0 / scale)));
        self.look_closely(sight.suspected.iter().map(|place| place.scaled(1.0 / scale)));

        let large: Vec<_> = self.read.iter().filter(|symbol| symbol.is_large()).collect();
        let module = large.iter().map(|symbol| symbol.module_pixels() * scale).reduce(f32::min)?;
        let is_stray = |mark: &&ConcentricPattern| {
            mark.size as f32 > 0.75 * MODULES_IN_A_MARK * module && !self.is_in_a_read_code(mark.p / scale)
        };
        let hints_at_more = sight.marks.iter().filter(is_stray).count() >= 2
            || self.unread.iter().any(|place| !self.has_read_at(*place));
        // Where there are several there may be more, in worse light.
        let least_module = if large.len() > 1 { 1.5 * SURE_MODULE_PIXELS } else { SURE_MODULE_PIXELS };
        Some(if module >= least_module && !hints_at_more { Outcome::Complete } else { Outcome::InDoubt })
    }

    fn keep(&mut self, symbol: Symbol) {
        let is_known = |known: &Symbol| known.bytes == symbol.bytes && known.place.covers(symbol.place.middle());
        if !self.read.iter().any(is_known) {
            self.read.push(symbol);
        }
    }

    fn look_closely(&mut self, places: impl Iterator<Item = Place>) {
        let mut fruitless = 0;
        for place in places {
            if fruitless < MOST_FRUITLESS_LOOKS && !self.has_read_at(place) {
                match self.read_cut_out(place) {
                    Some(symbol) => self.keep(symbol),
                    None => fruitless += 1,
                }
            }
        }
    }

    fn read_cut_out(&self, place: Place) -> Option<Symbol> {
        let scale = CLOSE_MODULE_PIXELS * (LEAST_MODULES as f32) / place.side();
        let cut_out = self.picture.part(place.area(place.side() / 5.0)).scaled(scale)?;
        let read = |picture: &Grey| Sight::of(picture)?.read.into_iter().find(Symbol::is_large);
        let symbol = read(&cut_out).or_else(|| read(&cut_out.enhanced(CLOSE_MODULE_PIXELS)?))?;
        Some(Symbol { place, ..symbol })
    }
}
