"""Owns the memory: it learns, forgets, names and finds objects. Its parts are in `classifier/`."""

from __future__ import annotations

import contextlib
from pathlib import Path

from std_srvs.srv import Trigger

from active_vision import Recognizer, networks, srv
from active_vision.memory import default_path
from active_vision.memory.labels import damage_report
from active_vision.ros.classifier.classifying import Classifying
from active_vision.ros.classifier.correcting import Correcting
from active_vision.ros.classifier.depth import Depth
from active_vision.ros.classifier.editing import Editing
from active_vision.ros.classifier.feed import Feed
from active_vision.ros.classifier.finding import Finding
from active_vision.ros.classifier.guiding import Guiding
from active_vision.ros.classifier.jobs import Jobs
from active_vision.ros.classifier.latency_stats import LatencyStats
from active_vision.ros.classifier.recognizing import Recognizing
from active_vision.ros.classifier.settings import ClassifierSettings
from active_vision.ros.classifier.teaching import Teaching
from active_vision.ros.classifier.tracking import Tracking
from active_vision.ros.classifier.waiting import Waiting
from active_vision.ros.classifier.writer import Writer
from active_vision.ros.health import Report
from active_vision.ros.node import VisionNode, run
from active_vision.ros.services import Services
from active_vision.warming import warm_up_teaching


class ClassifierNode(VisionNode[ClassifierSettings]):
    def __init__(self) -> None:
        super().__init__("classifier_node", ClassifierSettings)
        self._path = Path(self.settings.memory_path or default_path()).expanduser()
        if self.settings.target_frame and not self.settings.depth_topic:
            self.get_logger().warning("there will be no positions in target_frame: set depth_topic")
        added = networks.installed(self.settings.profile) if self.settings.network else []
        for file in added:
            self.get_logger().info(f"using {file}; network:=false turns it off")
        models = [*map(str, added), *filter(None, self.settings.models)]
        with self.starting():
            self._eye = eye = Recognizer(self._path, self.settings.profile, models)
            warm_up_teaching(eye.prepare)
        self.close_with(eye.close)
        feed, jobs, latency = Feed(self, eye), Jobs(self), LatencyStats()
        classifying = Classifying(self, eye, feed, jobs, latency)
        depth = Depth(self) if self.settings.depth_topic else None
        finding = Finding(self, eye, feed, jobs, latency, depth)
        Recognizing(self, classifying)
        writer, services, tracking = Writer(self, eye), Services(self), None
        if eye.can_find:
            Guiding(self, eye, feed, jobs, depth)
            tracking = Tracking(self, eye, feed, jobs, depth)
            Waiting(self, eye, feed, tracking)
            services.offer(srv.ListObjects, "list_objects", tracking.list_objects)
            services.offer(Trigger, "clear_objects", tracking.clear_objects)
        teaching, editing = Teaching(self, eye, feed, writer, depth), Editing(eye, writer)
        correcting = Correcting(self, eye, feed, writer, teaching, tracking)
        self.health.reporters += [latency.report, self._memory_size]

        services.offer(srv.Classify, "classify", classifying.classify)
        services.offer(srv.FindObjects, "find_objects", finding.find_objects)
        services.offer(srv.LocateObject, "locate_object", teaching.locate_object)
        services.offer(srv.LearnClass, "learn_class", teaching.learn_class)
        services.offer(Trigger, "finish_learning", teaching.finish_learning)
        services.offer(srv.Correct, "correct", correcting.correct)
        services.offer(srv.ListClasses, "list_classes", editing.list_classes)
        services.offer(srv.ListViews, "list_views", editing.list_views)
        services.offer(srv.RenameClass, "rename_class", editing.rename_class)
        services.offer(srv.ForgetClass, "forget_class", editing.forget_class)
        services.offer(srv.ForgetView, "forget_view", editing.forget_view)
        services.offer(Trigger, "undo", editing.undo)
        services.offer(srv.ListChanges, "list_changes", editing.list_changes)
        services.offer(srv.UndoChange, "undo_change", editing.undo_change)
        self.get_logger().info(f"classes in {self._path}: {len(eye.labels)}")

    def _memory_size(self) -> Report:
        counts = self._eye.view_counts
        values: dict[str, float] = {"classes": len(counts), "views": sum(counts.values())}
        with contextlib.suppress(OSError):  # the writer reports it
            values["memory file (MB)"] = self._path.stat().st_size / 1e6
        return Report(values, damage_report(self._eye.damaged_views))


if __name__ == "__main__":
    run(ClassifierNode)
