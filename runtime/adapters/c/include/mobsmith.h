// mobsmith: mobs written in Lua, reloaded live. docs/c.md is the guide.
//
// - Every function that can fail gives a MobsmithStatus, and mobsmith_last_error says why.
// - A pointer is null or points to what its type says. Null is an error unless it is called optional.
// - Text is UTF-8 and ends with a NUL. Text that the library gives lasts until the next call on the same runtime.
// - Set `size` to the sizeof its struct, in those that the library fills too. Later releases only add fields at the end.
// - One thread at a time may use a runtime. A callback must not use the runtime that called it, and must return.
//
// This file is generated from runtime/adapters/c/src.

#ifndef MOBSMITH_H
#define MOBSMITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went. Errors are below zero, and later releases may add more.
enum MobsmithStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  MOBSMITH_STATUS_OK = 0,
  // There is nothing more in the list that was being read.
  MOBSMITH_STATUS_END = 1,
  // A pointer is null, a struct's size is too small, or some text or number is not valid.
  MOBSMITH_STATUS_BAD_ARGUMENT = -1,
  // The runtime is null, or has been freed.
  MOBSMITH_STATUS_BAD_HANDLE = -2,
  // The runtime is in another call: on another thread, or the one that is running this callback.
  MOBSMITH_STATUS_BUSY = -3,
  // There is no such path, type, entity, part, key or sound.
  MOBSMITH_STATUS_NOT_FOUND = -4,
  // A fault in mobsmith. Free the runtime, which refuses all other calls.
  MOBSMITH_STATUS_PANIC = -5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MobsmithStatus MobsmithStatus;
#else
typedef int32_t MobsmithStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a surface combines with what is behind it.
enum MobsmithBlend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Every texel is drawn.
  MOBSMITH_BLEND_OPAQUE,
  // A texel is drawn whole or not at all.
  MOBSMITH_BLEND_CUTOUT,
  // Mixed by the texel's alpha times the tint's.
  MOBSMITH_BLEND_TRANSLUCENT,
  // Added.
  MOBSMITH_BLEND_ADDITIVE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MobsmithBlend MobsmithBlend;
#else
typedef uint32_t MobsmithBlend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a texture's alpha means. For all but the first, a cutout drops only the texels that are wholly clear.
enum MobsmithAlpha
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A cutout drops texels below one half.
  MOBSMITH_ALPHA_OPACITY,
  // Nothing more.
  MOBSMITH_ALPHA_PRESENCE,
  // The lower it is, the more the texel glows. Only clear black is dropped.
  MOBSMITH_ALPHA_GLOW,
  // How much of the tint the texel takes.
  MOBSMITH_ALPHA_TINT_MASK,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MobsmithAlpha MobsmithAlpha;
#else
typedef uint32_t MobsmithAlpha;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Loaded packs, their scripts and their entities. All zero is null.
typedef struct MobsmithRuntime {
  // Opaque.
  uint64_t id;
} MobsmithRuntime;

// What `mobsmith_draw` has made.
typedef struct MobsmithFrame {
  // `sizeof` this struct.
  size_t size;
  // For `mobsmith_batch`.
  size_t batch_count;
  // The id of each entity, in view or not. It lasts until one is spawned or removed.
  const uint64_t *ids;
  // Of `ids`.
  size_t entity_count;
} MobsmithFrame;

// One corner of a quad, in its part's space. It is for a vertex buffer, so it has no size and will never change.
typedef struct MobsmithVertex {
  // Its instance's matrix for `part` moves it into the world.
  float position[3];
  // Unit length, outward.
  float normal[3];
  // From 0 to 1, v down. Values outside wrap.
  float uv[2];
  // Which of an instance's matrices moves it.
  uint32_t part;
  // 1 when its back is never drawn, whatever the batch's `cull`.
  uint32_t front_only;
} MobsmithVertex;

// One member of a batch. It is for an instance buffer, so it has no size and will never change.
typedef struct MobsmithInstance {
  // Its index in `MobsmithFrame.ids`, or `UINT32_MAX` for a particle.
  uint32_t entity;
  // For `mobsmith_texture`.
  uint32_t texture;
  // sRGB and alpha, which multiply the texture.
  uint8_t tint[4];
  // sRGB, and how far the tinted texture is mixed toward it.
  uint8_t overlay[4];
  // Multiplies the UVs.
  float uv_scale[2];
  // Added to the scaled UVs.
  float uv_offset[2];
} MobsmithInstance;

// Instances of one mesh with one material. Its arrays last until the next `mobsmith_draw`.
typedef struct MobsmithBatch {
  // `sizeof` this struct.
  size_t size;
  // The same for as long as the vertices are, so upload each once.
  uint64_t mesh_key;
  // Four for each quad, counter-clockwise seen from outside.
  const struct MobsmithVertex *vertices;
  // Of the mesh.
  size_t quad_count;
  // Of the mesh.
  size_t part_count;
  // One for each entity in it.
  const struct MobsmithInstance *instances;
  // Of `instances`.
  size_t instance_count;
  // For each part of each instance, three rows of four. All zero for a part that is hidden.
  const float *matrices;
  // Its blend.
  MobsmithBlend blend;
  // What its textures' alpha means.
  MobsmithAlpha alpha;
  // 0 for a base model. Draw in order, and let equal depth pass.
  uint32_t layer;
  // Whether it ignores lighting.
  bool emissive;
  // Whether the backs of faces are left out.
  bool cull;
} MobsmithBatch;

// An image. Its pixels last until the next `mobsmith_draw`.
typedef struct MobsmithTexture {
  // `sizeof` this struct.
  size_t size;
  // Changes whenever the pixels do.
  uint64_t revision;
  // Rows from the top, in sRGB, with alpha that is not premultiplied.
  const uint8_t *rgba;
  // In pixels.
  uint32_t width;
  // In pixels.
  uint32_t height;
} MobsmithTexture;

// The numbers of one entity. Distances are in blocks with +Y up, and time is in ticks, 20 to a second.
typedef struct MobsmithEntity {
  // `sizeof` this struct.
  size_t size;
  // The game's number for it, from 1 to below 2^53.
  uint64_t id;
  // Ticks lived, with a fraction when it is drawn between two.
  double age;
  // Its feet.
  float position[3];
  // Blocks a tick.
  float velocity[3];
  // Degrees. 0 faces +Z and 90 faces -X.
  float yaw;
  // Degrees from the body's yaw.
  float head_yaw;
  // Degrees, positive down.
  float head_pitch;
  // Where it is in its walk. `mobsmith_walk` moves it on.
  float limb_swing;
  // How far its limbs swing, from 0 to 1.
  float limb_amount;
  // How far through a blow it is, from 0 to 1.
  float attack_time;
  // Ticks left of its red flash, from 10 down to 0.
  float hurt_time;
  // Ticks since it died, up to 20, over which it falls on its side.
  float death_time;
  // Hit points left.
  float health;
  // Whether it has a baby's proportions.
  bool young;
  // Whether it sits on something.
  bool riding;
  // Whether it stands on something.
  bool on_ground;
  // Whether `world.players` lists it.
  bool is_player;
} MobsmithEntity;

// An event, to scripts or from them.
typedef struct MobsmithEvent {
  // `sizeof` this struct.
  size_t size;
  // A built-in one's is a bare word, a pack's has a namespace, and a game's starts with `host:`.
  const char *name;
  // `event.data` as JSON. Optional.
  const char *data;
  // The entity that it is about, or 0.
  uint64_t entity;
  // `event.player`, or 0.
  uint64_t player;
  // Whether a handler has asked for it to be undone.
  bool cancelled;
} MobsmithEvent;

// A sound that a script has started.
typedef struct MobsmithSound {
  // `sizeof` this struct.
  size_t size;
  // A whole Ogg Vorbis or WAV file. It lasts as text does.
  const uint8_t *bytes;
  // Of `bytes`.
  size_t length;
  // The same for the same bytes, so decode each once.
  uint64_t fingerprint;
  // The entity that it follows, or 0.
  uint64_t entity;
  // Where it is.
  float position[3];
  // 1 leaves it as it is.
  float volume;
  // 1 leaves it as it is.
  float pitch;
} MobsmithSound;

// What scripts may ask of the game. Each is optional: without it, the script gets an error.
typedef struct MobsmithHost {
  // `sizeof` this struct.
  size_t size;
  // Passed to each callback.
  void *user;
  // `world.spawn`: gives a new id for an entity that the library then adds, or 0 to refuse.
  uint64_t (*spawn)(void *user, const char *kind, float x, float y, float z);
  // `entity:remove`: gives whether the library may remove it.
  bool (*remove)(void *user, uint64_t id);
  // `entity:wander`: lets it stroll about for this tick.
  void (*wander)(void *user, uint64_t id);
  // `entity:moveTo`, and each step of a path: sends it walking straight toward a point.
  void (*move_to)(void *user, uint64_t id, float x, float y, float z);
  // `entity:damage`. Queue it, and call `mobsmith_hurt` afterwards. `attacker` is 0 for none.
  void (*damage)(void *user, uint64_t id, float damage, uint64_t attacker);
  // For paths, sight and projectiles: how much of the block at this least corner is solid, from 0 for air to 1.
  float (*solid)(void *user, int32_t x, int32_t y, int32_t z);
  // One of the `actions`, with the calling pack and a JSON array in which an entity is its id. It gives JSON, which
  // the library copies, or null to raise an error in the script.
  const char *(*call)(void *user, const char *action, const char *pack, const char *arguments);
} MobsmithHost;

// What a runtime starts with.
typedef struct MobsmithOptions {
  // `sizeof` this struct.
  size_t size;
  // Paths of packs, archives or folders of them, ending with a null. Later ones rank higher.
  const char *const *packs;
  // Optional names such as `weather.rain`, ending with a null. A script calls that as `require("host:weather").rain`.
  const char *const *actions;
  // Optional. It is copied.
  const struct MobsmithHost *host;
  // For `math.random`. Give a world the same one each time.
  uint64_t seed;
  // Threads that pose large crowds. 0 is 1.
  uint32_t threads;
  // Rebuilds packs as they are saved, for `mobsmith_update` to take up.
  bool watch;
} MobsmithOptions;

// A problem in a pack.
typedef struct MobsmithDiagnostic {
  // `sizeof` this struct.
  size_t size;
  // The id of the pack.
  const char *pack;
  // Its path in the pack, or null.
  const char *file;
  // One sentence.
  const char *message;
  // All of it, as a terminal should show it.
  const char *text;
  // From 1, or 0 when unknown.
  uint32_t line;
  // False for a warning.
  bool is_error;
} MobsmithDiagnostic;

// A kind of entity that the packs define.
typedef struct MobsmithType {
  // `sizeof` this struct.
  size_t size;
  // Such as `demo:crab`.
  const char *id;
  // Its box's width, height and depth.
  float box_size[3];
  // Blocks a tick.
  float speed;
  // What the game's gravity is multiplied by.
  float gravity;
  // False for one that a picker should leave out, such as a projectile.
  bool is_listed;
} MobsmithType;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Moves animation and particles on. Call it once a frame.
MobsmithStatus mobsmith_advance(struct MobsmithRuntime runtime, float seconds);

// Poses the entities. It never moves time, so it may be called for several cameras. The optional `view_projection` is
// 16 floats in columns, and leaves out those that it cannot see.
MobsmithStatus mobsmith_draw(struct MobsmithRuntime runtime, const float *view_projection, struct MobsmithFrame *out);

// One batch of the last `mobsmith_draw`, from 0 until `MOBSMITH_STATUS_END`.
MobsmithStatus mobsmith_batch(struct MobsmithRuntime runtime, size_t index, struct MobsmithBatch *out);

// The texture of an instance of the last `mobsmith_draw`. An id means one name for the life of a runtime.
MobsmithStatus mobsmith_texture(struct MobsmithRuntime runtime, uint32_t id, struct MobsmithTexture *out);

// Where a locator or a part is, as posed. `matrix` gets three rows of four, from its pixels to the world's blocks.
MobsmithStatus mobsmith_locate(struct MobsmithRuntime runtime, uint64_t id, const char *name, float *matrix);

// Turns a part from outside, by radians about X, Y and Z, after all that scripts do. `weight` blends from their pose to
// this one, in which the part is otherwise at rest, and 0 lets it go.
MobsmithStatus mobsmith_turn_part(struct MobsmithRuntime runtime,
                                  uint64_t id,
                                  const char *path,
                                  float x,
                                  float y,
                                  float z,
                                  float weight);

// Adds an entity of a type, with the `id`, `position`, `yaw` and `is_player` in `entity`, and raises `spawn`. Then it fills
// `entity` in, as `mobsmith_get` does. A player need not be of any pack's type: its instance is then a placeholder, to
// pass over.
MobsmithStatus mobsmith_spawn(struct MobsmithRuntime runtime,
                              const char *kind,
                              struct MobsmithEntity *entity);

// Removes an entity, with its timers and animation.
MobsmithStatus mobsmith_despawn(struct MobsmithRuntime runtime, uint64_t id);

// Gives the library the numbers of `count` entities, by their ids: before a tick, and again before drawing. An id that
// it does not have is an error, and the rest are still set.
MobsmithStatus mobsmith_set(struct MobsmithRuntime runtime, const struct MobsmithEntity *entities, size_t count);

// Fills `count` entities in, by their ids, with what scripts have made of them. The same goes for an unknown id.
MobsmithStatus mobsmith_get(struct MobsmithRuntime runtime, struct MobsmithEntity *entities, size_t count);

// Moves an entity's walk on by one tick in which it covered `distance` blocks of ground.
MobsmithStatus mobsmith_walk(struct MobsmithEntity *entity, float distance);

// Gives all of `entity.data`, as a JSON object.
MobsmithStatus mobsmith_get_data(struct MobsmithRuntime runtime, uint64_t id, const char **json);

// Sets one key of `entity.data`. `json` is optional, and without it the key is removed.
MobsmithStatus mobsmith_set_data(struct MobsmithRuntime runtime, uint64_t id, const char *key, const char *json);

// Runs one tick of scripts, timers, paths and clips. Call it 20 times a second, and read its events and sounds before the
// next. The game itself adds 1 to each entity's age, and moves it.
MobsmithStatus mobsmith_tick(struct MobsmithRuntime runtime);

// Lets scripts change the `damage` of a blow, or make it 0. The game then lowers the health. `attacker` may be 0.
MobsmithStatus mobsmith_hurt(struct MobsmithRuntime runtime, uint64_t id, uint64_t attacker, float *damage);

// Raises `death`. Call it once, after setting the health to 0 and before despawning. `attacker` may be 0.
MobsmithStatus mobsmith_died(struct MobsmithRuntime runtime, uint64_t id, uint64_t attacker);

// Runs an event's handlers now, and leaves their `data` and `cancelled` in it.
MobsmithStatus mobsmith_emit(struct MobsmithRuntime runtime, struct MobsmithEvent *event);

// Takes the next event that scripts have emitted, until `MOBSMITH_STATUS_END`.
MobsmithStatus mobsmith_next_event(struct MobsmithRuntime runtime, struct MobsmithEvent *out);

// Takes the next sound that has started, until `MOBSMITH_STATUS_END`. One whose file is bad is an error.
MobsmithStatus mobsmith_next_sound(struct MobsmithRuntime runtime, struct MobsmithSound *out);

// Runs a command that a pack has registered. The optional `reply` gets its answer.
MobsmithStatus mobsmith_command(struct MobsmithRuntime runtime, const char *line, const char **reply);

// The library's version, such as `0.1.0`.
const char *mobsmith_version(void);

// Why this thread's latest error happened. It lasts until the next, and is never null.
const char *mobsmith_last_error(void);

// Loads packs. It fails when a path leads nowhere. A fault in a pack is only a diagnostic.
MobsmithStatus mobsmith_new(const struct MobsmithOptions *options, struct MobsmithRuntime *out);

// Frees a runtime and all that it has lent.
MobsmithStatus mobsmith_free(struct MobsmithRuntime runtime);

// Takes up packs that have been saved. Call it between frames; it never waits. A save with an error leaves the last good
// version running. The optional `changed` says whether the types and diagnostics are new.
MobsmithStatus mobsmith_update(struct MobsmithRuntime runtime,
                               bool *changed);

// The same, but looks for changes now and waits until they are in. It needs no `watch`.
MobsmithStatus mobsmith_reload(struct MobsmithRuntime runtime, bool *changed);

// One of the problems that stand, from 0 until `MOBSMITH_STATUS_END`. Between reloads the list only grows.
MobsmithStatus mobsmith_diagnostic(struct MobsmithRuntime runtime, size_t index, struct MobsmithDiagnostic *out);

// Takes the next line that a script has printed, until `MOBSMITH_STATUS_END`.
MobsmithStatus mobsmith_next_printed(struct MobsmithRuntime runtime, const char **out);

// One of the types of entity, in the order of their ids, from 0 until `MOBSMITH_STATUS_END`.
MobsmithStatus mobsmith_type(struct MobsmithRuntime runtime, size_t index, struct MobsmithType *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MOBSMITH_H */
