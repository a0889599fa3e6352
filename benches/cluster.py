"""drawband on a local Dask cluster: beside Dask's quantile, and beyond the workers' memory."""

import resource
import time

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import drawband as db


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def cluster(memory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": memory}
    return LocalCluster(n_workers=2, threads_per_worker=1, **options)


def uniform(rows):
    return da.random.default_rng(1).random((rows, 100), chunks=(25_000, 100))


def main():
    print("| Work | Array | Seconds |\n| --- | --- | --- |")
    with cluster("4GB") as workers, Client(workers):
        x, q = uniform(1_000_000), [0.025, 0.975]
        calls = {
            "drawband.quantile": lambda: db.quantile(x, q, method="linear"),
            "dask.array.quantile": lambda: da.quantile(x, q, axis=0).compute(),
        }
        runs = {name: [timed(call) for _ in range(3)] for name, call in calls.items()}
        np.testing.assert_array_equal(*(results[0][0] for results in runs.values()))
        for name, results in runs.items():
            print(f"| `{name}` | 0.8 GB | {min(seconds for _, seconds in results):.2f} |")
    with cluster("500MB") as workers, Client(workers) as client:
        x = uniform(5_000_000)
        for name, call, expected in [
            ("target_probability", lambda: db.target_probability(x, 0.2, 0.7).estimate, 0.5),
            ("pointwise_band", lambda: db.pointwise_band(x).upper, 0.975),
            ("simultaneous_band", lambda: db.simultaneous_band(x).center, 0.5),
        ]:
            found, seconds = timed(call)
            np.testing.assert_allclose(found, expected, atol=0.002)
            print(f"| `{name}` | 4 GB, on workers with 1 GB in all | {seconds:.2f} |")
        peaks = client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        print(f"\nThe largest worker peaked at {max(peaks.values()) / 1e3:.0f} MB.")


if __name__ == "__main__":
    main()
