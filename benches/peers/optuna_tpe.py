"""Runs Optuna's TPE on costs that src/jobs/optuna.rs computes. Needs `pip install optuna`.

It prints Optuna's version, and then reads one study a line, such as

    multivariate 1 300 real,0,1 log,0.001,10 integer,1,8 choice,3

which gives the setting, the seed, the trials and the variables. For each trial it prints the
point and reads the cost.
"""

import sys

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution


def distribution(text):
    kind, *numbers = text.split(",")
    if kind == "choice":
        return CategoricalDistribution(range(int(numbers[0])))
    if kind == "integer":
        return IntDistribution(*map(int, numbers))
    return FloatDistribution(*map(float, numbers), log=kind == "log")


def run(setting, seed, trials, *variables):
    space = {f"x{nth:02}": distribution(text) for nth, text in enumerate(variables)}
    sampler = optuna.samplers.TPESampler(seed=int(seed), multivariate=setting == "multivariate")
    study = optuna.create_study(sampler=sampler)
    for _ in range(int(trials)):
        trial = study.ask(space)
        point = trial.params
        print(*(point[name] for name in space), flush=True)
        study.tell(trial, float(sys.stdin.readline()))


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    print(optuna.__version__, flush=True)
    for line in sys.stdin:
        run(*line.split())
