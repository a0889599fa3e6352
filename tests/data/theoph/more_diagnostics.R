# Writes more_diagnostics.json from chains.npy. Run it in this folder.
library(posterior)
file <- file("chains.npy", "rb")
invisible(readBin(file, "raw", 128))
chains <- array(readBin(file, "double", 32000), c(8, 1000, 4))
describe <- function(quantity, draws, floored) {
  x <- chains[quantity + 1, seq_len(draws), ]
  if (floored) x <- floor(x)
  smoothed <- loo::psis(c(x) / 4, r_eff = 0.5)
  list(
    quantity = quantity, draws = draws, floored = floored, rhat = rhat(x),
    rhat_basic = rhat_basic(x), rhat_unsplit = rhat_basic(x, split = FALSE),
    rhat_nested = rhat_nested(x, superchain_ids = c(1, 2, 2, 1)),
    ess_bulk = ess_bulk(x), ess_tail = ess_tail(x), ess_mean = ess_mean(x), ess_sd = ess_sd(x),
    ess_median = ess_median(x), ess_q10 = unname(ess_quantile(x, 0.1)),
    mcse_mean = mcse_mean(x), mcse_sd = mcse_sd(x), mcse_median = mcse_median(x),
    mcse_q10 = unname(mcse_quantile(x, 0.1)), quantiles = unname(quantile2(x, c(0.025, 0.975))),
    pareto_k = loo::pareto_k_values(smoothed), psis_ess = loo::psis_n_eff_values(smoothed),
    top_log_weight = max(weights(smoothed))
  )
}
cases <- Map(describe, c(0, 1, 2, 3, 5, 7, 7), c(1000, 999, 301, 11, 50, 1000, 107),
             c(FALSE, FALSE, TRUE, FALSE, TRUE, TRUE, FALSE))
writeLines(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = NA, na = "null"),
           "more_diagnostics.json")
