//! The beta distribution.

/// The quantile at `p`, for shapes of at least 1 and a `p` well away from 0 and 1.
pub(super) fn quantile(p: f64, a: f64, b: f64) -> f64 {
    let (mean, total) = (a / (a + b), a + b);
    let sd = (mean * (1.0 - mean) / (total + 1.0)).sqrt();
    let log_beta = log_function(a, b);
    let (mut x, mut bracket) = (mean + (p - 0.5) * 2.5 * sd, 0.0..1.0);
    for _ in 0..100 {
        let Below {
            mass: below,
            kernel,
        } = below([x, 1.0 - x], a, b, log_beta);
        bracket = if below < p {
            x..bracket.end
        } else {
            bracket.start..x
        };
        let step = (p - below) * x * (1.0 - x) / kernel;
        if step.abs() < 1e-7 * sd {
            return x + step;
        }
        x = if bracket.contains(&(x + step)) {
            x + step
        } else {
            bracket.start.midpoint(bracket.end)
        };
    }
    x
}

/// The logarithm of the beta function.
pub(super) fn log_function(a: f64, b: f64) -> f64 {
    libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)
}

pub(super) struct Below {
    /// The probability of being under x.
    pub mass: f64,
    /// The density there, times x (1 - x).
    pub kernel: f64,
}

/// `rest` is 1 - x, which the caller may know to more digits.
pub(super) fn below([x, rest]: [f64; 2], a: f64, b: f64, log_beta: f64) -> Below {
    let log_rest = if x < 0.5 {
        libm::log1p(-x)
    } else {
        libm::log(rest)
    };
    let kernel = libm::exp(a * libm::log(x) + b * log_rest - log_beta);
    let mass = match x < (a + 1.0) / (a + b + 2.0) {
        true => kernel / (a * continued_fraction(x, a, b)),
        false => 1.0 - kernel / (b * continued_fraction(rest, b, a)),
    };
    Below { mass, kernel }
}

/// The denominator of the incomplete beta function (DLMF 8.17.22), by Lentz's method.
fn continued_fraction(x: f64, a: f64, b: f64) -> f64 {
    let (mut value, mut upper, mut lower) = (1.0, 1.0, 0.0);
    for m in (0..10_000_000).map(f64::from) {
        let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        let even = (m + 1.0) * (b - m - 1.0) * x / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
        let before = value;
        for term in [odd, even] {
            (upper, lower) = (1.0 + term / upper, (1.0 + term * lower).recip());
            value *= upper * lower;
        }
        if (value / before - 1.0).abs() < 1e-14 {
            break;
        }
    }
    value
}
