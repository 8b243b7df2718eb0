"""Short ways to ask the nodes."""

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import RegionOfInterest

PATIENT = {"frame_wait": 60.0, "stale_after": 60.0}  # so that a busy machine fails no test


def roi(box):
    return RegionOfInterest(x_offset=box.x, y_offset=box.y, width=box.width, height=box.height)


def succeed(client, service, **fields):
    reply = client.call(service, **fields)
    assert reply.success, reply.message
    return reply


def refusal(client, service, **fields):
    reply = client.call(service, **fields)
    assert not reply.success
    return reply.message


def first(client, kind, topic):
    messages = client.listen(kind, topic, keep=1)
    client.wait_until(lambda: messages, topic)
    return messages[0]


def status(client, node, condition):
    """The first diagnostic status of a node that meets a condition."""
    messages = client.listen(DiagnosticArray, "/diagnostics")

    def met():
        return [s for m in list(messages) for s in m.status if s.name == node and condition(s)]

    client.wait_until(met, f"diagnostics from {node}")
    return met()[0]
