"""Every target that a config leads to."""

from lexsubcon.config import Config
from lexsubcon.planning.augment import plan_augmentation
from lexsubcon.planning.paper_tables import plan_tables
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.report import plan_reports
from lexsubcon.planning.similarity import plan_similarity
from lexsubcon.planning.tuning import plan_tuning


def plan_every_target(config: Config) -> Plan:
    plan = Plan(config)
    for add_targets in (plan_tables, plan_tuning, plan_reports, plan_similarity, plan_augmentation):
        add_targets(plan)
    return plan
