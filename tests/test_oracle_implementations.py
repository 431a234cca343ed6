"""The oracle's two promises: no sound code is accused, and no faulty code gets by."""

import functools
import random

import pytest
from implementations import blind, blind_again
from implementations.faulty import FAULTY, FAULTY_AT_THE_EDGE, Textbook, single
from implementations.sound import SOUND, Library

import refreg
from refreg.oracle.calling.adapters import ADAPTERS
from refreg.oracle.calling.functions import Functions
from refreg.oracle.cases import golden_cases
from refreg.oracle.examining import Examiner
from refreg.oracle.making.suite import random_cases
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.targets import PRECISIONS, Target, leaves

BLIND_FAULTY, BLIND_SOUND = blind.FAULTY | blind_again.FAULTY, blind.SOUND | blind_again.SOUND
ONLY_AT_THE_EDGE = {  # these need n = p, or a weight of 0
    "origin_fit/square-matrix-transposed": "origin_fit/saturated",
    "weighted_fit/stops-at-first-zero-weight": "weighted_fit/some-zero-weights",
    "weighted fit counts zero weights": "weighted_fit/some-zero-weights",
}
ORDINARY = ["basic", "hard"]


@functools.cache
def golden():
    return [case for case in golden_cases() if case.level in ORDINARY]


def graded(library, cases):
    functions = Functions({op: getattr(library, op) for op in OPERATIONS})
    return Examiner(functions).grade_all(cases)


def not_passed(results):
    return [(r.id, r.miss, r.note) for r in results if r.status != "passed"]


def share_used(results):
    """The largest error, as a share of its allowance."""
    return max(
        abs(got - target.nearest) / target.allowance
        for result in results
        for name in result.reply.values.keys() & result.case.expected.keys()
        for target, got in zip(
            leaves(result.case.expected[name]), leaves(result.reply.values[name]), strict=True
        )
        if isinstance(target, Target) and target.allowance
    )


def test_there_are_enough_of_each():
    assert len(SOUND) >= 20
    assert sum(map(len, FAULTY.values())) >= 60
    assert set(FAULTY) == set(OPERATIONS)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * bool(i % 7)) for i, name in enumerate(SOUND)],
)
def test_sound_code_passes_every_golden_case(name):
    results = graded(SOUND[name], golden())
    assert not not_passed(results)
    assert share_used(results) < 0.25


@pytest.mark.parametrize("count", [190, pytest.param(10_000, marks=pytest.mark.slow)])
def test_sound_code_passes_random_cases(count):
    cases = random_cases(count, 2, list(OPERATIONS), ORDINARY)
    assert len({case.id for case in cases}) == count
    libraries = list(SOUND.values())
    for library in libraries if count > 1000 else libraries[1::6]:
        results = graded(library, cases)
        assert not not_passed(results)
        print(f"{share_used(results):.3f} of an allowance")
    assert not not_passed(graded(Textbook(), [case for case in cases if case.level == "basic"]))


def test_right_but_unstable_formulas_fail_only_hard():
    results = graded(Textbook(), golden())
    assert not not_passed(result for result in results if result.level == "basic")
    unstable = {result.op for result in results if result.status == "failed"}
    assert unstable >= {"variance", "correlation", "rolling", "line", "fit", "ridge", "cost"}


@pytest.mark.parametrize(("op", "name"), [(op, name) for op in FAULTY for name in FAULTY[op]])
def test_faulty_code_is_caught_by_its_numbers(op, name):
    examiner = Examiner(Functions({op: FAULTY[op][name]}))
    results = (examiner.grade_one(case) for case in golden() if case.op == op)
    first = next((result for result in results if result.status == "failed"), None)
    assert first and (first.miss or name == "refuses two rows"), first and first.note


def graded_blind(op, function, cases):
    """These functions take their inputs by name."""
    names = ", ".join(f"{name}={name}" for name in OPERATIONS[op].inputs)
    examiner = Examiner(Functions({op: (function, f"({names})")}))
    return (examiner.grade_one(case) for case in cases if case.op == op)


@pytest.mark.parametrize("name", BLIND_FAULTY)
def test_faults_written_blind_are_caught(name):
    if name in ONLY_AT_THE_EDGE:
        (case,) = (case for case in golden_cases() if case.id == ONLY_AT_THE_EDGE[name])
        assert next(graded_blind(*BLIND_FAULTY[name], [case])).status == "failed"
        assert graded(Library(), [case])[0].status == "passed"
    else:
        results = graded_blind(*BLIND_FAULTY[name], golden())
        assert any(result.status == "failed" and result.miss for result in results)


@pytest.mark.parametrize("count", [5, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", BLIND_SOUND)
def test_sound_code_written_blind_passes(name, count):
    op, function = BLIND_SOUND[name]
    results = list(graded_blind(op, function, [*golden(), *random_cases(count, 3, [op], ORDINARY)]))
    assert len(results) > count and not not_passed(results)


@pytest.mark.parametrize("case", FAULTY_AT_THE_EDGE)
def test_faults_at_the_edge_are_caught(case):
    report = refreg.verify(cases=case, **{case.partition("/")[0]: FAULTY_AT_THE_EDGE[case]})
    assert report.failed == 1 and report.cases[0].miss


class Single(float):
    """A float whose every operation is rounded to single precision."""

    def __new__(cls, value):
        return super().__new__(cls, single(value))


for _name in ["add", "sub", "mul", "truediv", "pow"]:
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(Single, _method, lambda a, b, m=_method: Single(getattr(float, m)(a, b)))


class InSingle:
    def __init__(self, library):
        self.library = library

    def __getattr__(self, op):
        function = getattr(self.library, op)
        return functools.wraps(function)(lambda *inputs: function(*map(rounded, inputs)))


def rounded(value):
    if isinstance(value, list):
        return [rounded(entry) for entry in value]
    return Single(value) if isinstance(value, float) else value


@pytest.mark.parametrize("most", [40, pytest.param(20_000, marks=pytest.mark.slow)])
def test_single_precision_is_graded_fairly(most):
    library = Library()
    library.tail = lambda t, df: Library.tail(float(t), df)
    small = [case for case in golden() if case.size[0] <= most]
    small = small if most > 1000 else random.Random(1).sample(small, 200)
    cases = [case.at(PRECISIONS["float32"]) for case in small]
    results = graded(InSingle(library), cases)
    assert not [r.id for r in results if r.status == "failed"]
    assert {r.op for r in results if r.status == "passed"} == set(OPERATIONS)
    assert {r.op for r in graded(InSingle(library), small) if r.miss} == set(OPERATIONS)


@pytest.mark.parametrize(
    ("op", "name"), [("variance", "over n when long"), ("descent", "sequential updates")]
)
def test_single_precision_still_catches_a_wrong_formula(op, name):
    cases = [f"{op}/five-points", "variance/fifty-rows"]
    assert refreg.verify(precision="float32", cases=cases, **{op: FAULTY[op][name]}).failed


@pytest.mark.slow
@pytest.mark.parametrize("name", ADAPTERS)
def test_every_known_library_has_the_right_formulas(name):
    pytest.importorskip(name)
    report = refreg.verify(name, level="basic", random=1000)
    assert report.ok and report.passed > 1000, report


def test_lapack_without_a_cut_off_is_sound():
    numpy = pytest.importorskip("numpy")

    def by_qr(design, y):
        q, r = numpy.linalg.qr(design)
        return numpy.linalg.solve(r, q.T @ y)

    def by_svd(design, y):
        lengths = numpy.linalg.norm(design, axis=0)
        return numpy.linalg.lstsq(design / lengths, y, rcond=1e-300)[0] / lengths

    for solve in (by_qr, by_svd):
        report = refreg.verify(
            origin_fit=solve,
            fit=lambda rows, y, solve=solve: solve(numpy.insert(rows, 0, 1, axis=1), y),
            numpy=True,
            level=ORDINARY,
            random=40,
        )
        assert report.ok, report
