from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SummarizeRequest(_message.Message):
    __slots__ = ("screenshot", "hierarchy", "app_name", "app_description", "style", "id", "elements", "changes")
    SCREENSHOT_FIELD_NUMBER: _ClassVar[int]
    HIERARCHY_FIELD_NUMBER: _ClassVar[int]
    APP_NAME_FIELD_NUMBER: _ClassVar[int]
    APP_DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    screenshot: bytes
    hierarchy: bytes
    app_name: str
    app_description: str
    style: str
    id: str
    elements: str
    changes: bool
    def __init__(self, screenshot: _Optional[bytes] = ..., hierarchy: _Optional[bytes] = ..., app_name: _Optional[str] = ..., app_description: _Optional[str] = ..., style: _Optional[str] = ..., id: _Optional[str] = ..., elements: _Optional[str] = ..., changes: _Optional[bool] = ...) -> None: ...

class SummarizeStreamResponse(_message.Message):
    __slots__ = ("id", "summary", "error", "changes")
    ID_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    id: str
    summary: Summary
    error: Problem
    changes: Changes
    def __init__(self, id: _Optional[str] = ..., summary: _Optional[_Union[Summary, _Mapping]] = ..., error: _Optional[_Union[Problem, _Mapping]] = ..., changes: _Optional[_Union[Changes, _Mapping]] = ...) -> None: ...

class CompareRequest(_message.Message):
    __slots__ = ("before_screenshot", "before_hierarchy", "screenshot", "hierarchy")
    BEFORE_SCREENSHOT_FIELD_NUMBER: _ClassVar[int]
    BEFORE_HIERARCHY_FIELD_NUMBER: _ClassVar[int]
    SCREENSHOT_FIELD_NUMBER: _ClassVar[int]
    HIERARCHY_FIELD_NUMBER: _ClassVar[int]
    before_screenshot: bytes
    before_hierarchy: bytes
    screenshot: bytes
    hierarchy: bytes
    def __init__(self, before_screenshot: _Optional[bytes] = ..., before_hierarchy: _Optional[bytes] = ..., screenshot: _Optional[bytes] = ..., hierarchy: _Optional[bytes] = ...) -> None: ...

class Changes(_message.Message):
    __slots__ = ("same_screen", "description", "appeared", "disappeared", "changed", "messages", "warnings")
    SAME_SCREEN_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    APPEARED_FIELD_NUMBER: _ClassVar[int]
    DISAPPEARED_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    same_screen: bool
    description: str
    appeared: _containers.RepeatedCompositeFieldContainer[KeyElement]
    disappeared: _containers.RepeatedCompositeFieldContainer[KeyElement]
    changed: _containers.RepeatedCompositeFieldContainer[ChangedElement]
    messages: _containers.RepeatedCompositeFieldContainer[Message]
    warnings: _containers.RepeatedCompositeFieldContainer[Notice]
    def __init__(self, same_screen: _Optional[bool] = ..., description: _Optional[str] = ..., appeared: _Optional[_Iterable[_Union[KeyElement, _Mapping]]] = ..., disappeared: _Optional[_Iterable[_Union[KeyElement, _Mapping]]] = ..., changed: _Optional[_Iterable[_Union[ChangedElement, _Mapping]]] = ..., messages: _Optional[_Iterable[_Union[Message, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Notice, _Mapping]]] = ...) -> None: ...

class ChangedElement(_message.Message):
    __slots__ = ("role", "label", "box", "states", "ref", "before")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    role: str
    label: str
    box: _containers.RepeatedScalarFieldContainer[int]
    states: _containers.RepeatedScalarFieldContainer[str]
    ref: str
    before: KeyElement
    def __init__(self, role: _Optional[str] = ..., label: _Optional[str] = ..., box: _Optional[_Iterable[int]] = ..., states: _Optional[_Iterable[str]] = ..., ref: _Optional[str] = ..., before: _Optional[_Union[KeyElement, _Mapping]] = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ("summary", "confidence", "alternatives", "title", "elements", "source", "warnings", "model", "batch_size", "timings_ms", "kind", "language", "messages", "worded_by")
    class TimingsMsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    ALTERNATIVES_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    BATCH_SIZE_FIELD_NUMBER: _ClassVar[int]
    TIMINGS_MS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    WORDED_BY_FIELD_NUMBER: _ClassVar[int]
    summary: str
    confidence: float
    alternatives: _containers.RepeatedCompositeFieldContainer[Alternative]
    title: str
    elements: _containers.RepeatedCompositeFieldContainer[KeyElement]
    source: Source
    warnings: _containers.RepeatedCompositeFieldContainer[Notice]
    model: ModelInfo
    batch_size: int
    timings_ms: _containers.ScalarMap[str, float]
    kind: str
    language: str
    messages: _containers.RepeatedCompositeFieldContainer[Message]
    worded_by: str
    def __init__(self, summary: _Optional[str] = ..., confidence: _Optional[float] = ..., alternatives: _Optional[_Iterable[_Union[Alternative, _Mapping]]] = ..., title: _Optional[str] = ..., elements: _Optional[_Iterable[_Union[KeyElement, _Mapping]]] = ..., source: _Optional[_Union[Source, _Mapping]] = ..., warnings: _Optional[_Iterable[_Union[Notice, _Mapping]]] = ..., model: _Optional[_Union[ModelInfo, _Mapping]] = ..., batch_size: _Optional[int] = ..., timings_ms: _Optional[_Mapping[str, float]] = ..., kind: _Optional[str] = ..., language: _Optional[str] = ..., messages: _Optional[_Iterable[_Union[Message, _Mapping]]] = ..., worded_by: _Optional[str] = ...) -> None: ...

class Message(_message.Message):
    __slots__ = ("kind", "text", "box")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    kind: str
    text: str
    box: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, kind: _Optional[str] = ..., text: _Optional[str] = ..., box: _Optional[_Iterable[int]] = ...) -> None: ...

class Alternative(_message.Message):
    __slots__ = ("summary", "confidence")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    summary: str
    confidence: float
    def __init__(self, summary: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class KeyElement(_message.Message):
    __slots__ = ("role", "label", "box", "states", "ref")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    role: str
    label: str
    box: _containers.RepeatedScalarFieldContainer[int]
    states: _containers.RepeatedScalarFieldContainer[str]
    ref: str
    def __init__(self, role: _Optional[str] = ..., label: _Optional[str] = ..., box: _Optional[_Iterable[int]] = ..., states: _Optional[_Iterable[str]] = ..., ref: _Optional[str] = ...) -> None: ...

class Source(_message.Message):
    __slots__ = ("format", "modalities", "scale")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    MODALITIES_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    format: str
    modalities: _containers.RepeatedScalarFieldContainer[str]
    scale: float
    def __init__(self, format: _Optional[str] = ..., modalities: _Optional[_Iterable[str]] = ..., scale: _Optional[float] = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class ModelInfo(_message.Message):
    __slots__ = ("version", "provider")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    version: str
    provider: str
    def __init__(self, version: _Optional[str] = ..., provider: _Optional[str] = ...) -> None: ...

class Problem(_message.Message):
    __slots__ = ("type", "title", "status", "code", "detail")
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    type: str
    title: str
    status: int
    code: str
    detail: str
    def __init__(self, type: _Optional[str] = ..., title: _Optional[str] = ..., status: _Optional[int] = ..., code: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...

class CreateNarrationRequest(_message.Message):
    __slots__ = ("chunk", "input_log")
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    INPUT_LOG_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    input_log: bytes
    def __init__(self, chunk: _Optional[bytes] = ..., input_log: _Optional[bytes] = ...) -> None: ...

class GetNarrationRequest(_message.Message):
    __slots__ = ("id", "format")
    ID_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    id: str
    format: str
    def __init__(self, id: _Optional[str] = ..., format: _Optional[str] = ...) -> None: ...

class DeleteNarrationRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class DeleteNarrationResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class WatchNarrationRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class Job(_message.Message):
    __slots__ = ("id", "status", "progress", "result", "error", "rendering")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    RENDERING_FIELD_NUMBER: _ClassVar[int]
    id: str
    status: str
    progress: float
    result: Narration
    error: Problem
    rendering: str
    def __init__(self, id: _Optional[str] = ..., status: _Optional[str] = ..., progress: _Optional[float] = ..., result: _Optional[_Union[Narration, _Mapping]] = ..., error: _Optional[_Union[Problem, _Mapping]] = ..., rendering: _Optional[str] = ...) -> None: ...

class Narration(_message.Message):
    __slots__ = ("duration_s", "width", "height", "actions", "warnings", "model", "timings_ms", "last_screen")
    class TimingsMsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    DURATION_S_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TIMINGS_MS_FIELD_NUMBER: _ClassVar[int]
    LAST_SCREEN_FIELD_NUMBER: _ClassVar[int]
    duration_s: float
    width: int
    height: int
    actions: _containers.RepeatedCompositeFieldContainer[Action]
    warnings: _containers.RepeatedCompositeFieldContainer[Notice]
    model: ModelInfo
    timings_ms: _containers.ScalarMap[str, float]
    last_screen: str
    def __init__(self, duration_s: _Optional[float] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., actions: _Optional[_Iterable[_Union[Action, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Notice, _Mapping]]] = ..., model: _Optional[_Union[ModelInfo, _Mapping]] = ..., timings_ms: _Optional[_Mapping[str, float]] = ..., last_screen: _Optional[str] = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("type", "start_s", "end_s", "x", "y", "x2", "y2", "element", "text", "direction", "effect", "narration", "confidence", "keyframes", "key", "count", "screen", "messages", "state")
    TYPE_FIELD_NUMBER: _ClassVar[int]
    START_S_FIELD_NUMBER: _ClassVar[int]
    END_S_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    X2_FIELD_NUMBER: _ClassVar[int]
    Y2_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    NARRATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    KEYFRAMES_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SCREEN_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    type: str
    start_s: float
    end_s: float
    x: int
    y: int
    x2: int
    y2: int
    element: str
    text: str
    direction: str
    effect: str
    narration: str
    confidence: float
    keyframes: Keyframes
    key: str
    count: int
    screen: str
    messages: _containers.RepeatedCompositeFieldContainer[Message]
    state: str
    def __init__(self, type: _Optional[str] = ..., start_s: _Optional[float] = ..., end_s: _Optional[float] = ..., x: _Optional[int] = ..., y: _Optional[int] = ..., x2: _Optional[int] = ..., y2: _Optional[int] = ..., element: _Optional[str] = ..., text: _Optional[str] = ..., direction: _Optional[str] = ..., effect: _Optional[str] = ..., narration: _Optional[str] = ..., confidence: _Optional[float] = ..., keyframes: _Optional[_Union[Keyframes, _Mapping]] = ..., key: _Optional[str] = ..., count: _Optional[int] = ..., screen: _Optional[str] = ..., messages: _Optional[_Iterable[_Union[Message, _Mapping]]] = ..., state: _Optional[str] = ...) -> None: ...

class Keyframes(_message.Message):
    __slots__ = ("before_s", "after_s")
    BEFORE_S_FIELD_NUMBER: _ClassVar[int]
    AFTER_S_FIELD_NUMBER: _ClassVar[int]
    before_s: float
    after_s: float
    def __init__(self, before_s: _Optional[float] = ..., after_s: _Optional[float] = ...) -> None: ...
