//! The checks that a careful analyst makes on a band.

mod checker;
mod subjects;

pub use checker::check_band;
pub use subjects::SubjectSpread;

/// A reason not to trust a band. The figures that are not here are among the [`Measures`].
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// Each limit rests on few draws.
    FewDraws {
        /// How many would do.
        needed: usize,
    },
    /// The pointwise limits have a large Monte Carlo error.
    LimitError,
    /// So does the simultaneous band's critical value.
    CriticalValueError {
        /// The critical value.
        value: f64,
        /// Its error.
        se: f64,
        /// How many independent draws the deviations are worth.
        ess: f64,
    },
    /// The band moves when every second time is left out.
    CoarseGrid,
    /// It is much wider at some times than beside them.
    WidthSpike,
    /// The default simultaneous band passes below 0, though the draws do not.
    BelowZero,
    /// Some curves are far from the rest.
    ExtremeDraws {
        /// How many robust SDs count as far.
        fence: f64,
        /// Those curves, the worst first.
        draws: Vec<usize>,
    },
    /// The curves are not the summary of the subjects that they were said to be.
    SubjectMismatch {
        /// How far their mean or SD typically is from the summary's, in SDs.
        distance: f64,
    },
    /// Much of the width comes from simulating few subjects.
    SubjectNoise {
        /// How many each draw has.
        subjects: usize,
    },
}

/// A fault, and where it shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// The columns concerned.
    pub columns: Vec<usize>,
}

/// What each check measured, whether or not it found a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures {
    /// The number of draws in each tail.
    pub tail_draws: f64,
    /// The typical Monte Carlo error of the limits, as a share of the width.
    pub limit_error: f64,
    /// The typical number of independent draws that the curves are worth.
    pub ess: f64,
    /// The Monte Carlo error of the critical value, as a share of it.
    pub critical_value_error: f64,
    /// The share by which the critical value falls on every second time.
    pub grid_critical_change: Option<f64>,
    /// The most that a limit then moves, as a share of the width.
    pub grid_shift: Option<f64>,
    /// The largest ratio of a width to those beside it.
    pub width_spike: Option<f64>,
    /// The most robust SDs that any curve is from the median.
    pub extreme_deviation: f64,
    /// The typical share of the width that is noise from few subjects.
    pub subject_noise: Option<f64>,
}

/// The outcome of [`check_band`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BandCheck {
    /// The reasons not to trust the band.
    pub findings: Vec<Finding>,
    /// What was measured.
    pub measures: Measures,
}
