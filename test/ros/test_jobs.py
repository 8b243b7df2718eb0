"""The order in which stages run."""

import pytest

from active_vision.ros.classifier import jobs as module


@pytest.fixture
def run(domain, monkeypatch):
    """Start jobs, each (stages, budget), on a real node, and return their answers or errors."""
    monkeypatch.setattr(module, "SLICE", 0)
    monkeypatch.setattr(module, "POLITE_SLICE", 0)
    client = domain.client()
    jobs = module.Jobs(client.node)

    async def outcome(stages, budget):
        try:
            return await jobs.run(stages, budget)
        except ZeroDivisionError as error:
            return error

    def run(*work):
        tasks = [client.node.executor.create_task(outcome, *job) for job in work]
        client.wait_until(lambda: all(task.done() for task in tasks), "the jobs")
        return [task.result() for task in tasks]

    return run


def stages(name, count, order):
    for stage in range(count):
        order.append(name)
        yield stage


def test_a_deadline_overtakes_a_long_job(run, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", 1000)
    order = []
    assert run((stages("a", 2000, order), None), (stages("b", 3, order), 100)) == [1999, 2]
    assert "bbba" in "".join(order)


def test_jobs_without_a_deadline_take_turns(run):
    order = []
    run((stages("a", 2000, order), None), (stages("b", 2000, order), None))
    assert "ababab" in "".join(order)


def test_a_failure_reaches_its_caller_alone(run):
    error, answer = run(((1 / divisor for divisor in (1, 0)), None), (iter("abc"), None))
    assert isinstance(error, ZeroDivisionError) and answer == "c"
