"""The Animator controller that plays an asset's clips, by speed, turn and action."""

from hecton.assets.model import Asset
from hecton.assets.unity.clip import clip_file_name
from hecton.assets.unity.text import (
    CLIP_ID,
    CONTROLLER_ID,
    Entry,
    Fields,
    documents,
    file_id,
    guid,
    opening,
    ref,
    vector,
)

SWIMMING = "Swimming"
GAITS = {
    "idle": (0, 0),
    "swim": (0, 1),
    "swim_fast": (0, 2),
    "flee": (0, 3),
    "turn_left": (-1, 1),
    "turn_right": (1, 1),
}
"""The `Turn` and `Speed` at which each clip plays alone. A blend tree keeps them in step, so no tail slides."""
ACTIONS = {"bite": 1, "hurt": 2, "death": 3, "threat": 4}
"""The `Action` that plays each clip. 0 goes back to swimming."""
_REST, _BLEND_S = "Rest", 0.15
_FLOAT, _INT, _EQUALS, _DIFFERS, _CARTESIAN_2D = 1, 3, 6, 7, 3


def controller_file_name(asset: Asset) -> str:
    return f"ANIM_{asset.stem}.controller"


def _entry(class_id: int, kind: str, key: str, fields: Fields) -> Entry:
    return class_id, file_id(key, kind), kind, opening(hide_flags=1) | fields


def _tree(clips: dict[str, Fields]) -> Entry:
    children = [
        {
            "serializedVersion": 2,
            "m_Motion": clips[name],
            "m_Threshold": number,
            "m_Position": vector(GAITS[name]),
            "m_TimeScale": 1,
            "m_CycleOffset": 0,
            "m_DirectBlendParameter": "Speed",
            "m_Mirror": 0,
        }
        for number, name in enumerate(clips)
    ]
    fields = {
        "m_Name": SWIMMING,
        "m_Childs": children,
        "m_BlendParameter": "Turn",
        "m_BlendParameterY": "Speed",
        "m_MinThreshold": 0,
        "m_MaxThreshold": len(children) - 1,
        "m_UseAutomaticThresholds": 0,
        "m_NormalizedBlendValues": 0,
        "m_BlendType": _CARTESIAN_2D,
    }
    return _entry(206, "BlendTree", SWIMMING, fields)


def _transition(key: str, to: str, mode: int, action: int) -> Entry:
    fields = {
        "m_Name": "",
        "m_Conditions": [{"m_ConditionMode": mode, "m_ConditionEvent": "Action", "m_EventTreshold": action}],
        "m_DstStateMachine": ref(),
        "m_DstState": ref(file_id(to, "AnimatorState")),
        **dict.fromkeys(("m_Solo", "m_Mute", "m_IsExit"), 0),
        "serializedVersion": 3,
        "m_TransitionDuration": _BLEND_S,
        "m_TransitionOffset": 0,
        "m_ExitTime": 1,
        "m_HasExitTime": 0,
        "m_HasFixedDuration": 1,
        "m_InterruptionSource": 0,
        "m_OrderedInterruption": 1,
        "m_CanTransitionToSelf": 0,
    }
    return _entry(1101, "AnimatorStateTransition", key, fields)


def _state(name: str, motion: Fields, ways_out: list[Entry]) -> Entry:
    uses = ("Speed", "Mirror", "CycleOffset", "Time")
    fields = {
        "m_Name": name,
        "m_Speed": 1,
        "m_CycleOffset": 0,
        "m_Transitions": [ref(way[1]) for way in ways_out],
        "m_StateMachineBehaviours": [],
        "m_Position": vector((50, 50, 0)),
        "m_IKOnFeet": 0,
        "m_WriteDefaultValues": 1,
        "m_Mirror": 0,
        **{f"m_{use}ParameterActive": 0 for use in uses},
        "m_Motion": motion,
        "m_Tag": "",
        **{f"m_{use}Parameter": "" for use in uses},
    }
    return _entry(1102, "AnimatorState", name, {"serializedVersion": 6} | fields)


def _machine(states: list[Entry], from_any: list[Entry]) -> Entry:
    """It starts in the first state."""
    fields = {
        "serializedVersion": 6,
        "m_Name": "Base Layer",
        "m_ChildStates": [
            {"serializedVersion": 1, "m_State": ref(state[1]), "m_Position": vector((320, 70 * row, 0))}
            for row, state in enumerate(states)
        ],
        "m_ChildStateMachines": [],
        "m_AnyStateTransitions": [ref(way[1]) for way in from_any],
        "m_EntryTransitions": [],
        "m_StateMachineTransitions": {},
        "m_StateMachineBehaviours": [],
        "m_AnyStatePosition": vector((30, 140, 0)),
        "m_EntryPosition": vector((30, 0, 0)),
        "m_ExitPosition": vector((640, 0, 0)),
        "m_ParentStateMachinePosition": vector((640, 140, 0)),
        "m_DefaultState": ref(states[0][1]),
    }
    return _entry(1107, "AnimatorStateMachine", "", fields)


def _controller(name: str, machine: Entry) -> Entry:
    owner = {"m_Controller": ref(CONTROLLER_ID)}
    parameters = [
        {"m_Name": key, "m_Type": kind, "m_DefaultFloat": usual, "m_DefaultInt": 0, "m_DefaultBool": 0, **owner}
        for key, kind, usual in (("Speed", _FLOAT, 1), ("Turn", _FLOAT, 0), ("Action", _INT, 0))
    ]
    layer = {
        "serializedVersion": 5,
        "m_Name": "Base Layer",
        "m_StateMachine": ref(machine[1]),
        "m_Mask": ref(),
        "m_Motions": [],
        "m_Behaviours": [],
        "m_BlendingMode": 0,
        "m_SyncedLayerIndex": -1,
        **dict.fromkeys(("m_DefaultWeight", "m_IKPass", "m_SyncedLayerAffectsTiming"), 0),
        **owner,
    }
    fields = {"m_Name": name, "serializedVersion": 5, "m_AnimatorParameters": parameters, "m_AnimatorLayers": [layer]}
    return 91, CONTROLLER_ID, "AnimatorController", opening() | fields


def controller_file(namespace: str, asset: Asset) -> bytes:
    """Every clip has a state of its name, for `Animator.Play`. An asset with a `swim` clip starts by swimming."""
    files = [clip_file_name(asset, clip) for clip in asset.clips]
    clips: dict[str, Fields] = {
        file.removeprefix(f"ANIM_{asset.stem}_").removesuffix(".anim"): ref(CLIP_ID, guid(namespace, file))
        for file in files
    }
    trees = [_tree({name: clips[name] for name in GAITS if name in clips})] if "swim" in clips else []
    first = SWIMMING if trees else next(iter(clips)) if asset.clips[0].loop else _REST
    while first in clips and (trees or not asset.clips[0].loop):
        first += "_"
    motions = {first: ref(trees[0][1]) if trees else ref()} | clips
    actions = {name: number for name, number in ACTIONS.items() if trees and name in clips}
    into = [_transition(f"to {name}", name, _EQUALS, number) for name, number in actions.items()]
    back = {name: _transition(f"from {name}", first, _DIFFERS, number) for name, number in actions.items()}
    states = [_state(name, motion, [back[name]] if name in back else []) for name, motion in motions.items()]
    machine = _machine(states, into)
    main = _controller(controller_file_name(asset).removesuffix(".controller"), machine)
    return documents([main, machine, *states, *trees, *into, *back.values()])
