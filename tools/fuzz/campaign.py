"""Hand batches of seeds to worker processes, and count what they find."""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path

from tools.fuzz.cases import reduced_case, save, whole_batch
from tools.fuzz.judges import KINDS, REFUSED, Fault
from tools.fuzz.settings import SETTINGS, Setting
from tools.fuzz.trial import faults_of, samples_of

BATCH = 20
"""Seeds 0 to 19 get the first setting, the next 20 the second, and so on in a circle."""


@dataclass(frozen=True)
class Campaign:
    """It ends after `seconds` or `programs`, whichever comes first. None is no limit."""

    first: int
    seconds: float | None
    programs: int | None
    jobs: int
    folder: Path
    trials: int
    damages: int

    def setting(self, seed: int) -> Setting:
        return replace(SETTINGS[seed // BATCH % len(SETTINGS)], damages=self.damages)


@dataclass
class Tally:
    """The numbers of programs and of each kind of fault, and a line on each failure."""

    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return ", ".join(f"{self.counts[name]} {name}" for name in ("programs", *KINDS))

    def fail(self, campaign: Campaign, seed: int, fault: Fault, case: str) -> None:
        path = save(campaign.folder, campaign.setting(seed), seed, fault, case)
        self.failures.append(f"{path} ({campaign.setting(seed)}): {fault.text.splitlines()[0]}")


def _batches(campaign: Campaign) -> Iterator[range]:
    start, began = campaign.first, time.monotonic()
    for stop in count((start // BATCH + 1) * BATCH, BATCH):
        if campaign.programs is not None:
            stop = min(stop, campaign.first + campaign.programs)
        is_late = campaign.seconds is not None and time.monotonic() - began >= campaign.seconds
        if stop <= start or is_late:
            return
        yield range(start, stop)
        start = stop


def _try_seeds(campaign: Campaign, seeds: range) -> Tally:
    setting, tally = campaign.setting(seeds[0]), Tally(Counter(programs=len(seeds)))
    samples = samples_of(setting, seeds)
    faults = faults_of(setting, samples)
    for seed, sample in zip(seeds, samples, strict=True):
        if fault := faults.get(sample.name):
            tally.counts[fault.kind] += 1
            if fault.kind != REFUSED:
                case = reduced_case(setting, seed, fault, campaign.trials)
                case = case or whole_batch(setting, seed, fault, samples)
                tally.fail(campaign, seed, fault, case)
    return tally


def _try_apart(campaign: Campaign, seeds: range) -> Tally:
    """Try seeds whose worker died, in a process of their own, and halve them if that dies too."""
    try:
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(_try_seeds, campaign, seeds).result()
    except BrokenProcessPool:
        if half := len(seeds) // 2:
            left, right = _try_apart(campaign, seeds[:half]), _try_apart(campaign, seeds[half:])
            return Tally(left.counts + right.counts, left.failures + right.failures)
    setting, fault = campaign.setting(seeds[0]), Fault("compile errors", "the process died")
    tally = Tally(Counter(["programs", fault.kind]))
    case = whole_batch(setting, seeds[0], fault, samples_of(setting, seeds))
    tally.fail(campaign, seeds[0], fault, case)
    return tally


def run(campaign: Campaign) -> Iterator[Tally]:
    """Yield the tally of each batch as it ends."""
    batches = _batches(campaign)
    while True:
        running: dict[Future[Tally], range] = {}
        with ProcessPoolExecutor(campaign.jobs) as pool:
            while True:
                for seeds in islice(batches, campaign.jobs - len(running)):
                    running[pool.submit(_try_seeds, campaign, seeds)] = seeds
                if not running:
                    return
                done = wait(running, return_when=FIRST_COMPLETED).done
                if any(isinstance(each.exception(), BrokenProcessPool) for each in done):
                    break
                for future in done:
                    del running[future]
                    yield future.result()
        for seeds in running.values():
            yield _try_apart(campaign, seeds)
