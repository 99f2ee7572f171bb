/* Registers the class HectonCore with Godot. `generated.h` has a method for each call and entry of the C API. */
#include "generated.h"

enum { MOST_PARAMETERS = 16 };

typedef struct {
    const char *name;
    void (*run)(Core *, void *const *, void *);
    Type result, parameters[MOST_PARAMETERS];
} Method;

static const Method METHODS[] = {
    {"create", core_create, INT, {BYTES, BYTES, BYTES}},
    {"load", core_load, INT, {BYTES, BYTES}},
    {"status", core_status, INT},
    {"number", core_number, INT},
    {"read_events", core_read_events, BYTES},
    {"follow", core_follow, INTS},
    {"attach", core_attach, NOTHING, {INT, INT}},
    {"view", core_view, BYTES, {INT}},
    {"pose_creatures", core_pose_creatures, NOTHING, {FLOAT}},
    {"move_fish", core_move_fish, NOTHING, {FLOAT}},
    {"fish_bounds", core_fish_bounds, AABB, {INT}},
    {"pose_fish", core_pose_fish, FLOATS, {INT, FLOAT}},
    GENERATED_METHODS
};

static void *library;
static Text class_name, parent_name;

static Text named(const char *text) {
    Text name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return name;
}

static void drop(Type type, void *value) {
    Destructor destroy = type ? godot.variant_get_ptr_destructor(type) : 0;
    if (destroy) destroy(value);
}

static int count_parameters(const Method *method) {
    int count = 0;
    while (count < MOST_PARAMETERS && method->parameters[count]) count++;
    return count;
}

static void typed_call(void *method, void *core, void *const *in, void *out) { ((Method *)method)->run(core, in, out); }

static void call(void *data, void *core, void *const *variants, int64_t given, void *answer, CallError *error) {
    const Method *method = data;
    Value values[MOST_PARAMETERS], result = {{0}}; /* a packed array of zero bytes is an empty one */
    void *in[MOST_PARAMETERS];
    int count = count_parameters(method);
    *error = (CallError){given == count ? CALL_OK : given > count ? CALL_TOO_MANY : CALL_TOO_FEW, 0, count};
    for (int at = 0; at < count && !error->error; at++)
        if (!godot.variant_can_convert_strict(godot.variant_get_type(variants[at]), method->parameters[at]))
            *error = (CallError){CALL_BAD_ARGUMENT, at, method->parameters[at]};
    if (error->error) return;
    for (int at = 0; at < count; at++)
        godot.get_variant_to_type_constructor(method->parameters[at])(in[at] = values + at, variants[at]);
    method->run(core, in, &result);
    for (int at = 0; at < count; at++) drop(method->parameters[at], in[at]);
    if (method->result) godot.get_variant_from_type_constructor(method->result)(answer, &result);
    drop(method->result, &result);
}

static void *create_core(void *unused) {
    void *object = godot.classdb_construct_object(&parent_name);
    godot.object_set_instance(object, &class_name, calloc(1, sizeof(Core)));
    return object;
}

static void free_core(void *unused, void *core) {
    release(core);
    free(core);
}

static void register_method(const Method *method) {
    Text name = named(method->name), none = named(""), no_hint;
    godot.string_new_with_utf8_chars(&no_hint, "");
    Property result = {method->result, &none, &none, 0, &no_hint, USAGE_DEFAULT}, parameters[MOST_PARAMETERS];
    int32_t widths[MOST_PARAMETERS] = {0};
    for (int at = 0; at < MOST_PARAMETERS; at++) parameters[at] = result, parameters[at].type = method->parameters[at];
    MethodInfo info = {&name, method, call, typed_call, METHOD_NORMAL, method->result != NOTHING, &result, 0,
                       count_parameters(method), parameters, widths};
    godot.classdb_register_extension_class_method(library, &class_name, &info);
    drop(STRING_NAME, &name), drop(STRING_NAME, &none), drop(STRING, &no_hint);
}

static void enter(void *unused, int32_t level) {
    if (level != SCENE_LEVEL) return;
    Text names[] = {named("size"), named("resize"), named("Node3D"), named("set_transform")};
    size_of_bytes = godot.variant_get_ptr_builtin_method(BYTES, names, SIZE_HASH);
    for (Type type = BYTES; type <= FLOATS; type++)
        resizers[type] = godot.variant_get_ptr_builtin_method(type, names + 1, RESIZE_HASH);
    set_transform = godot.classdb_get_method_bind(names + 2, names + 3, SET_TRANSFORM_HASH);
    for (int at = 0; at < 4; at++) drop(STRING_NAME, names + at);

    class_name = named("HectonCore"), parent_name = named("RefCounted");
    ClassInfo info = {.is_exposed = 1, .create = create_core, .free = free_core};
    godot.classdb_register_extension_class3(library, &class_name, &parent_name, &info);
    for (size_t at = 0; at < sizeof METHODS / sizeof *METHODS; at++) register_method(METHODS + at);
}

static void leave(void *unused, int32_t level) {
    if (level != SCENE_LEVEL) return;
    godot.classdb_unregister_extension_class(library, &class_name);
    drop(STRING_NAME, &class_name), drop(STRING_NAME, &parent_name);
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
uint8_t hecton_godot_init(void *(*find)(const char *), void *handle, Lifetime *lifetime) {
#define FIND(result, name, ...) if (!(godot.name = find(#name))) return 0;
    GODOT_FUNCTIONS(FIND)
    library = handle;
    *lifetime = (Lifetime){SCENE_LEVEL, 0, enter, leave};
    return 1;
}
