#!/usr/bin/env python3
"""Runs the `routing` example and PyVRP on the same fleets, in turns, and prints their gaps.

Usage: fleets.py ROUTING_PROGRAM FILE... [--seconds 10] [--seeds 3]

It needs `pip install pyvrp==0.14.1`. A gap is the percentage by which a plan's cost is above that of the
`.sol` beside its file, or else above the best of these runs. Every plan is counted by PyVRP, ours too.
"""

import argparse
import math
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy
import pyvrp
import vrplib
from pyvrp.stop import MaxRuntime

# On Li and Lim's files a vehicle costs this much, which puts the fewest vehicles first.
VEHICLE_COST = 10_000

# PyVRP counts true distances in thousandths, as its own benchmarks do.
EXACT_SCALE = 1_000


def convention(path):
    """The `--round` on which an instance's best known cost rests, and PyVRP's name for it."""
    if re.match(r"(prizes-)?(R|C|RC)[12]", path.name):
        return "tenths", "dimacs"
    if path.name.startswith(("X-n", "A-n")):
        return "whole", "round"
    return None, "exact"


def add_edges(model, round_distance):
    for start in model.locations:
        for end in model.locations:
            length = round_distance(math.dist((start.x, start.y), (end.x, end.y)))
            model.add_edge(start, end, distance=length, duration=length)


def read_solomon(path):
    stated = vrplib.read_instance(path, instance_format="solomon")
    model, tenths = pyvrp.Model(), lambda number: int(10 * number)
    places = [model.add_location(x, y) for x, y in stated["node_coord"]]
    windows = [[tenths(time) for time in window] for window in stated["time_window"]]
    model.add_depot(places[0])
    model.add_vehicle_type(
        stated["vehicles"], tenths(stated["capacity"]), tw_early=windows[0][0], tw_late=windows[0][1]
    )
    for node in range(1, len(places)):
        model.add_client(
            places[node],
            delivery=tenths(stated["demand"][node]),
            service_duration=tenths(stated["service_time"][node]),
            tw_early=windows[node][0],
            tw_late=windows[node][1],
        )
    add_edges(model, tenths)
    return model.data()


def read_li_lim(path):
    """The problem, and PyVRP's name for the visit to each node."""
    first, *rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    rows = [[int(field) for field in row] for row in rows]
    model, scaled = pyvrp.Model(), lambda number: round(EXACT_SCALE * number)
    places = [model.add_location(row[1], row[2]) for row in rows]
    model.add_depot(places[0])
    model.add_vehicle_type(
        int(first[0]), scaled(int(first[1])), fixed_cost=scaled(VEHICLE_COST), tw_late=scaled(rows[0][5])
    )
    visits = {}
    for number, pickup in enumerate(row for row in rows if row[8] > 0):
        delivery = rows[pickup[8]]
        times = [scaled(time) for time in pickup[4:7] + delivery[4:7]]
        model.add_shipment(places[pickup[0]], places[delivery[0]], *times, amount=scaled(pickup[3]))
        visits[pickup[0]] = pyvrp.Activity(pyvrp.ActivityType.PICKUP, number)
        visits[delivery[0]] = pyvrp.Activity(pyvrp.ActivityType.DELIVERY, number)
    add_edges(model, scaled)
    return model.data(), visits


class Instance:
    def __init__(self, path):
        self.path, self.visits = path, None
        if path.suffix == ".vrp":
            self.data = pyvrp.read(path, convention(path)[1])
        elif "XCOORD" in path.read_text():
            self.data = read_solomon(path)
        else:
            self.data, self.visits = read_li_lim(path)

    def vehicle_types(self):
        """The type of each vehicle. PyVRP names a type by the numbers of its vehicles, if a file lists them."""
        types = {}
        for number, kind in enumerate(self.data.vehicle_types()):
            types.update({int(vehicle): number for vehicle in kind.name.split(",") if vehicle})
        return types

    def read_plan(self, path):
        lines = [line.split(":")[1] for line in path.read_text().splitlines() if line.startswith("Route")]
        types, routes = self.vehicle_types(), []
        for vehicle, line in enumerate(lines):
            nodes = [int(node) for node in line.split()]
            stops = [self.visits[node] if self.visits else node - self.data.num_depots for node in nodes]
            if stops:
                routes.append(pyvrp.Route(self.data, stops, types.get(vehicle, 0)))
        return pyvrp.Solution(self.data, routes)

    def cost(self, plan):
        """Its cost, with its distance and its routes. Rounding to thousandths may make a route a hair late."""
        hairs = 20 if convention(self.path)[1] == "exact" else 0
        if not plan.is_complete() or plan.has_excess_load() or plan.has_excess_distance() or plan.time_warp() > hairs:
            return math.inf, math.inf, math.inf
        cost = plan.distance_cost() + plan.fixed_vehicle_cost() + plan.uncollected_prizes()
        return cost, plan.distance(), plan.num_routes()

    def gap(self, cost, best):
        """On Li and Lim's files it is that of the distance, if the vehicles are as many."""
        field = 1 if self.visits and cost[2] == best[2] else 0
        return 100 * (cost[field] / best[field] - 1)

    def by_microbat(self, program, seconds, seed):
        rounding = convention(self.path)[0]
        with tempfile.TemporaryDirectory() as folder:
            plan = Path(folder) / "plan.sol"
            command = [program, self.path, "--time-limit", str(seconds), "--seed", str(seed), "--solution", plan]
            subprocess.run(command + (["--round", rounding] if rounding else []), stdout=subprocess.DEVNULL)
            return self.cost(self.read_plan(plan))

    def by_pyvrp(self, seconds, seed):
        return self.cost(pyvrp.solve(self.data, MaxRuntime(seconds), seed, collect_stats=False).best)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()

    print("| instance | microbat | PyVRP |\n|---|---|---|")
    medians = []
    for path in args.files:
        instance, ours, theirs = Instance(path), [], []
        for seed in range(1, args.seeds + 1):
            ours.append(instance.by_microbat(args.program, args.seconds, seed))
            theirs.append(instance.by_pyvrp(args.seconds, seed))
        known = path.with_suffix(".sol")
        best = instance.cost(instance.read_plan(known)) if known.exists() else min(ours + theirs)
        medians.append([statistics.median(instance.gap(cost, best) for cost in costs) for costs in (ours, theirs)])
        print(f"| {path.stem} | {medians[-1][0]:.2f} | {medians[-1][1]:.2f} |", flush=True)
    print("| mean | {:.2f} | {:.2f} |".format(*numpy.mean(medians, axis=0)))


if __name__ == "__main__":
    main()
