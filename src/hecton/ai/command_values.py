"""What each of a command's six `values` means, for the kinds that carry more than one."""

from hecton.kernel.enums import Choice


class PoseValue(Choice):
    LAMP = 0
    RADIUS_M = 1
    VIEW_M = 2
    HEARING_M = 3
    VIEW_DEG = 4


class VitalsValue(Choice):
    HEALTH = 0
    OXYGEN = 1
    POWER = 2
    CLARITY = 3
    ROUTE = 4
    REACH_M = 5


class SchoolValue(Choice):
    FROM_QUALITY = 0
    FISH = 1
    SPREAD_M = 2


class WaterValue(Choice):
    VISIBILITY_M = 0
    TWILIGHT_M = 1


class TimeValue(Choice):
    HOUR = 0
    DAY_S = 1


AMOUNT = 0
"""Where the kinds that carry one number keep it."""
