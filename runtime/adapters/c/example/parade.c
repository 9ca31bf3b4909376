// One of each of a pack's mobs walks in a ring, drawn with SDL2 and OpenGL 3.3. Save a script, and they change.
// usage: parade PACK [FRAMES]

#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <math.h>
#include <mobsmith.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_MOBS = 16, MAX_TEXTURES = 1024 };

// A quad is four vertices of a buffer texture, and its two triangles are made from the vertex's number.
static const char *VERTEX_SHADER =
    "#version 330\n"
    "uniform mat4 camera; uniform samplerBuffer vertices, matrices; uniform int parts, first;\n"
    "layout(location = 0) in vec4 own_tint; layout(location = 1) in vec4 own_overlay;\n"
    "layout(location = 2) in vec4 scroll; out vec2 uv; out vec4 tint, overlay; out float shade;\n"
    "int at; float field(int index) { return texelFetch(vertices, at + index).x; }\n"
    "uniform usamplerBuffer words;\n"
    "void main() {\n"
    "  at = 10 * (gl_VertexID / 6 * 4 + int[](0, 1, 2, 0, 2, 3)[gl_VertexID % 6]);\n"
    "  int row = 3 * ((first + gl_InstanceID) * parts + int(texelFetch(words, at + 8).x));\n"
    "  mat3x4 part = mat3x4(texelFetch(matrices, row), texelFetch(matrices, row + 1), texelFetch(matrices, row + 2));\n"
    "  gl_Position = camera * vec4(vec4(field(0), field(1), field(2), 1) * part, 1);\n"
    "  vec3 normal = normalize(vec4(field(3), field(4), field(5), 0) * part);\n"
    "  shade = dot(normal * normal, vec3(0.65, normal.y > 0 ? 1 : 0.4, 0.85));\n"
    "  uv = vec2(field(6), field(7)) * scroll.xy + scroll.zw; tint = own_tint; overlay = own_overlay;\n"
    "}\n";

static const char *FRAGMENT_SHADER =
    "#version 330\n"
    "uniform sampler2D sheet; uniform float cutoff; uniform bool emissive;\n"
    "in vec2 uv; in vec4 tint, overlay; in float shade; out vec4 color;\n"
    "void main() {\n"
    "  color = texture(sheet, uv);\n"
    "  if (color.a < cutoff) discard;\n"
    "  color *= tint; color.rgb = mix(color.rgb, overlay.rgb, overlay.a) * (emissive ? 1 : shade);\n"
    "}\n";

static MobsmithRuntime runtime;
static MobsmithEntity mobs[MAX_MOBS];
static size_t mob_count;
static GLuint program, buffers[3];

static bool check(MobsmithStatus status) {
  if (status < 0) {
    SDL_Log("%s", mobsmith_last_error());
    exit(1);
  }
  return status == MOBSMITH_STATUS_OK;
}

static void start_gl(void) {
  program = glCreateProgram();
  for (int i = 0; i < 2; i++) {
    GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 1, i ? &FRAGMENT_SHADER : &VERTEX_SHADER, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLuint array, views[3];
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(3, buffers);
  glGenTextures(3, views);
  const char *names[] = {"vertices", "words", "matrices"};
  const GLenum formats[] = {GL_R32F, GL_R32UI, GL_RGBA32F};
  for (int i = 0; i < 3; i++) {
    glActiveTexture(GL_TEXTURE1 + i);
    glBindTexture(GL_TEXTURE_BUFFER, views[i]);
    glBindBuffer(GL_TEXTURE_BUFFER, buffers[i / 2]);
    glTexBuffer(GL_TEXTURE_BUFFER, formats[i], buffers[i / 2]);
    glUniform1i(glGetUniformLocation(program, names[i]), 1 + i);
    glEnableVertexAttribArray(i);
    glVertexAttribDivisor(i, 1);
  }
  glActiveTexture(GL_TEXTURE0);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glEnable(GL_BLEND);
  glClearColor(0.55f, 0.72f, 0.86f, 1);
}

// Uploads it when it is new, or has been saved.
static void bind_texture(uint32_t id) {
  static struct {
    GLuint name;
    uint64_t revision;
  } slots[MAX_TEXTURES];
  MobsmithTexture texture = {.size = sizeof texture};
  check(mobsmith_texture(runtime, id, &texture));
  id %= MAX_TEXTURES;
  if (!slots[id].name) glGenTextures(1, &slots[id].name);
  glBindTexture(GL_TEXTURE_2D, slots[id].name);
  if (slots[id].revision == texture.revision) return;
  slots[id].revision = texture.revision;
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, (int)texture.width, (int)texture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               texture.rgba);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void upload(GLenum target, GLuint buffer, size_t bytes, const void *data) {
  glBindBuffer(target, buffer);
  glBufferData(target, (GLsizeiptr)bytes, data, GL_STREAM_DRAW);
}

// A game would keep each mesh on the device, by its `mesh_key`.
static void draw_batch(const MobsmithBatch *batch) {
  const bool blends = batch->blend >= MOBSMITH_BLEND_TRANSLUCENT, is_opacity = batch->alpha == MOBSMITH_ALPHA_OPACITY;
  upload(GL_TEXTURE_BUFFER, buffers[0], 4 * batch->quad_count * sizeof *batch->vertices, batch->vertices);
  upload(GL_TEXTURE_BUFFER, buffers[1], 12 * batch->part_count * batch->instance_count * sizeof(float),
         batch->matrices);
  glUniform1i(glGetUniformLocation(program, "parts"), (int)batch->part_count);
  glUniform1i(glGetUniformLocation(program, "emissive"), batch->emissive);
  glUniform1f(glGetUniformLocation(program, "cutoff"), batch->blend == MOBSMITH_BLEND_OPAQUE ? 0
                                                       : is_opacity && !blends               ? 0.5f
                                                                                             : 0.002f);
  glBlendFunc(blends ? GL_SRC_ALPHA : GL_ONE, !blends                                   ? GL_ZERO
                                              : batch->blend == MOBSMITH_BLEND_ADDITIVE ? GL_ONE
                                                                                        : GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(!blends);
  (batch->cull ? glEnable : glDisable)(GL_CULL_FACE);
  // One call for each run of instances that wear one texture.
  for (size_t first = 0, end = 1; first < batch->instance_count; first = end++) {
    const MobsmithInstance *run = &batch->instances[first];
    while (end < batch->instance_count && batch->instances[end].texture == run->texture) end++;
    bind_texture(run->texture);
    upload(GL_ARRAY_BUFFER, buffers[2], (end - first) * sizeof *run, run);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *run, (void *)offsetof(MobsmithInstance, tint));
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *run, (void *)offsetof(MobsmithInstance, overlay));
    glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, sizeof *run, (void *)offsetof(MobsmithInstance, uv_scale));
    glUniform1i(glGetUniformLocation(program, "first"), (int)first);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 6 * (int)batch->quad_count, (int)(end - first));
  }
}

static float ring_radius(void) { return 0.6f + 0.3f * (float)mob_count; }

static void draw(int width, int height) {
  // From above and in front, with no perspective.
  const float zoom = 1 / (ring_radius() + 1.2f), wide = zoom * (float)height / (float)width * 1.4f, up = 0.87f,
              over = 0.5f;
  const float camera[16] = {wide, 0, 0,     0, 0, up * zoom * 1.4f, -over / 50, 0, 0, -over * zoom * 1.4f, -up / 50,
                            0,    0, -0.2f, 0, 1};
  glViewport(0, 0, width, height);
  glDepthMask(GL_TRUE);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUniformMatrix4fv(glGetUniformLocation(program, "camera"), 1, GL_FALSE, camera);
  MobsmithFrame frame = {.size = sizeof frame};
  MobsmithBatch batch = {.size = sizeof batch};
  check(mobsmith_draw(runtime, camera, &frame));
  // What blends goes last.
  for (int blends = 0; blends < 2; blends++) {
    for (size_t i = 0; check(mobsmith_batch(runtime, i, &batch)); i++) {
      if ((batch.blend >= MOBSMITH_BLEND_TRANSLUCENT) == blends) draw_batch(&batch);
    }
  }
}

// At the start, and after each save.
static void take_up_packs(void) {
  MobsmithDiagnostic problem = {.size = sizeof problem};
  for (size_t i = 0; check(mobsmith_diagnostic(runtime, i, &problem)); i++) SDL_Log("%s", problem.text);
  while (mob_count > 0) mobsmith_despawn(runtime, mobs[--mob_count].id);
  MobsmithType type = {.size = sizeof type};
  for (size_t i = 0; mob_count < MAX_MOBS && check(mobsmith_type(runtime, i, &type)); i++) {
    if (!type.is_listed) continue;
    mobs[mob_count] = (MobsmithEntity){.size = sizeof *mobs, .id = mob_count + 1};
    check(mobsmith_spawn(runtime, type.id, &mobs[mob_count++]));
  }
}

// This game moves every mob itself, so it runs no ticks.
static void walk(double ticks) {
  const float speed = 0.08f, radius = ring_radius();
  for (size_t i = 0; i < mob_count; i++) {
    const float angle = (float)ticks * speed / radius + 6.2832f * (float)i / (float)mob_count;
    mobs[i].position[0] = radius * cosf(angle);
    mobs[i].position[2] = radius * sinf(angle);
    mobs[i].yaw = angle * 57.296f;
    mobs[i].age = ticks;
    mobs[i].limb_amount = 4 * speed;
    mobs[i].limb_swing = (float)ticks * 4 * speed;
  }
  check(mobsmith_set(runtime, mobs, mob_count));
}

int main(int argc, char **argv) {
  if (argc < 2) {
    SDL_Log("usage: parade PACK [FRAMES]");
    return 2;
  }
  const char *packs[] = {argv[1], NULL};
  const MobsmithOptions options = {.size = sizeof options, .packs = packs, .watch = true};
  check(mobsmith_new(&options, &runtime));
  take_up_packs();

  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_Window *window = SDL_CreateWindow("mobsmith parade", 0, 0, 1100, 640, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (!window || !SDL_GL_CreateContext(window)) {
    SDL_Log("%s", SDL_GetError());
    return 1;
  }
  start_gl();

  double last = 0;
  for (long frames = argc > 2 ? strtol(argv[2], NULL, 10) : -1; frames != 0 && !SDL_QuitRequested(); frames--) {
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
    bool changed;
    check(mobsmith_update(runtime, &changed));
    if (changed) take_up_packs();
    const double now = (double)SDL_GetTicks64() / 1000;
    walk(now * 20);
    check(mobsmith_advance(runtime, (float)(now - last)));
    last = now;
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    draw(width, height);
    SDL_GL_SwapWindow(window);
  }
  const GLenum error = glGetError();
  mobsmith_free(runtime);
  SDL_Quit();
  return error != GL_NO_ERROR;
}
