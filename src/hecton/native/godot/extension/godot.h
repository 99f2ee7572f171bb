/* The little of Godot's extension interface that Hecton uses, as it has stood since Godot 4.3. */
#include <stdint.h>

typedef enum {
    NOTHING = 0, BOOL = 1, INT = 2, FLOAT = 3, STRING = 4, VECTOR3 = 9, AABB = 16, STRING_NAME = 21,
    BYTES = 29, INTS = 31, FLOATS = 32
} Type;

enum { SCENE_LEVEL = 2, USAGE_DEFAULT = 6, METHOD_NORMAL = 1 };
enum { CALL_OK = 0, CALL_BAD_ARGUMENT = 2, CALL_TOO_MANY = 3, CALL_TOO_FEW = 4 };
/* Godot finds a method by its name and a hash of its signature. */
enum { SIZE_HASH = 3173160232, RESIZE_HASH = 848867239, SET_TRANSFORM_HASH = 2952846383 };

typedef struct { void *opaque; } Text; /* a String or a StringName */
typedef struct { uint64_t opaque[3]; } Value; /* room for any of the types above */
typedef struct { Type type; Text *name, *class_name; uint32_t hint; Text *hint_text; uint32_t usage; } Property;
typedef struct { int32_t error, argument, expected; } CallError;
typedef struct { int32_t level; void *data; void (*enter)(void *, int32_t), (*leave)(void *, int32_t); } Lifetime;

typedef struct {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    void *property_and_reference_hooks[11];
    void *(*create)(void *);
    void (*free)(void *, void *);
    void *reload_and_virtual_hooks[5], *data;
} ClassInfo;

typedef struct {
    Text *name;
    const void *data;
    void (*call)(void *, void *, void *const *, int64_t, void *, CallError *);
    void (*typed_call)(void *, void *, void *const *, void *);
    uint32_t flags;
    uint8_t returns;
    Property *result;
    int32_t result_width;
    uint32_t count;
    Property *parameters;
    int32_t *widths;
    uint32_t default_count;
    void *defaults;
} MethodInfo;

typedef void (*Converter)(void *to, void *from);
typedef void (*Destructor)(void *);
typedef void (*BuiltIn)(void *self, void *const *arguments, void *result, int32_t count);

#define GODOT_FUNCTIONS(F) \
    F(void, string_new_with_utf8_chars, Text *, const char *) \
    F(void, string_name_new_with_utf8_chars, Text *, const char *) \
    F(Type, variant_get_type, const void *) \
    F(uint8_t, variant_can_convert_strict, Type, Type) \
    F(Converter, get_variant_from_type_constructor, Type) \
    F(Converter, get_variant_to_type_constructor, Type) \
    F(Destructor, variant_get_ptr_destructor, Type) \
    F(BuiltIn, variant_get_ptr_builtin_method, Type, const Text *, int64_t) \
    F(void *, packed_byte_array_operator_index, void *, int64_t) \
    F(const void *, packed_byte_array_operator_index_const, const void *, int64_t) \
    F(void *, packed_int64_array_operator_index, void *, int64_t) \
    F(void *, packed_float32_array_operator_index, void *, int64_t) \
    F(void *, classdb_construct_object, const Text *) \
    F(void *, classdb_get_method_bind, const Text *, const Text *, int64_t) \
    F(void, classdb_register_extension_class3, void *, const Text *, const Text *, const ClassInfo *) \
    F(void, classdb_register_extension_class_method, void *, const Text *, const MethodInfo *) \
    F(void, classdb_unregister_extension_class, void *, const Text *) \
    F(void, object_set_instance, void *, const Text *, void *) \
    F(void *, object_get_instance_from_id, uint64_t) \
    F(void, object_method_bind_ptrcall, void *, void *, void *const *, void *)

#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
static struct { GODOT_FUNCTIONS(DECLARE) } godot;

static BuiltIn size_of_bytes, resizers[FLOATS + 1];

/* What a PackedByteArray holds. */
typedef struct { const void *data; uint64_t size; } Bytes;

static Bytes bytes_in(void *array) {
    int64_t size;
    size_of_bytes(array, 0, &size, 0);
    return (Bytes){size ? godot.packed_byte_array_operator_index_const(array, 0) : 0, (uint64_t)size};
}

/* Gives a packed array that many items, and returns the first; null if it is empty or there is no memory. */
static void *resized(void *array, Type type, uint64_t count) {
    int64_t error;
    resizers[type](array, (void *[]){&count}, &error, 1);
    if (error || !count) return 0;
    return (type == BYTES  ? godot.packed_byte_array_operator_index
            : type == INTS ? godot.packed_int64_array_operator_index
                           : godot.packed_float32_array_operator_index)(array, 0);
}
