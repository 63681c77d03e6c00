"""Runs Optuna on costs that src/optuna.rs supplies. Needs `pip install optuna scipy torch greenlet`.

It prints Optuna's version, and then reads one study a line, such as

    multivariate 1 300 1 real,0,1 log,0.001,10 choice,3 integer,1,8@2=0

which gives the sampler, the seed, the trials, the objectives and the variables. The last of these
variables exists only while variable 2 has option 0. For each trial the script prints the point,
with NaN for what does not exist. It then reads the objectives and any limits, or an empty line
for a crash.
"""

import math
import os
import sys
import warnings

# The documentation of GPSampler asks for this, before torch is imported.
os.environ["OMP_NUM_THREADS"] = "1"

import optuna
from optuna.samplers import GPSampler, TPESampler

SAMPLERS = {
    "multivariate": lambda seed: TPESampler(seed=seed, multivariate=True),
    "independent": lambda seed: TPESampler(seed=seed, multivariate=False),
    "grouped": lambda seed: TPESampler(seed=seed, multivariate=True, group=True),
    "gp": lambda seed: GPSampler(seed=seed, deterministic_objective=True),
}


def suggest(trial, text, earlier):
    domain, _, condition = text.partition("@")
    if condition:
        choice, option = map(int, condition.split("="))
        if earlier[choice] != option:
            return math.nan
    name = f"x{len(earlier):02}"
    kind, *numbers = domain.split(",")
    if kind == "choice":
        return trial.suggest_categorical(name, range(int(numbers[0])))
    if kind == "integer":
        return trial.suggest_int(name, *map(int, numbers))
    return trial.suggest_float(name, *map(float, numbers), log=kind == "log")


def run(sampler, seed, trials, objectives, *variables):
    objectives = int(objectives)
    directions = ["minimize"] * objectives
    study = optuna.create_study(sampler=SAMPLERS[sampler](int(seed)), directions=directions)
    for _ in range(int(trials)):
        trial = study.ask()
        point = []
        for text in variables:
            point.append(suggest(trial, text, point))
        print(*point, flush=True)
        numbers = [float(word) for word in sys.stdin.readline().split()]
        for nth, limit in enumerate(numbers[objectives:]):
            trial.set_constraint(str(nth), limit)
        if numbers:
            study.tell(trial, numbers[:objectives])
        else:
            study.tell(trial, state=optuna.trial.TrialState.FAIL)


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    print(optuna.__version__, flush=True)
    for line in sys.stdin:
        run(*line.split())
