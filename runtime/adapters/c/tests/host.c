// A game in C that has its own Lua 5.4. It uses every function of the header, and draws with no GPU.
// usage: host FOLDER, where it makes the pack `demo`.

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <mobsmith.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) REQUIRE((call) == MOBSMITH_STATUS_OK)

static void require(bool holds, const char *what, int line) {
  if (!holds) {
    printf("line %d: %s\nthe last error was: %s\n", line, what, mobsmith_last_error());
    exit(1);
  }
}

static MobsmithRuntime runtime;

static void save(const char *colour, const char *anim) {
  FILE *file = fopen("demo/scripts/a.lua", "w");
  REQUIRE(file != NULL);
  REQUIRE(fprintf(file,
                  "local Mob = Model:extend('Mob')\n"
                  "function Mob:init() self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, "
                  "0):addLocator('top', 0, -8, 0) end\n"
                  "function Mob:setupAnim() %s end\n"
                  "local model, game = Mob.new(), require('host:game')\n"
                  "Textures.paint('entity/a', model, function(p) p:fill('%s', { grain = 0 }) end)\n"
                  "EntityRenderDispatcher.register('a', MobRenderer.new(model, 0.4))\n"
                  "Sounds.define('beep', {})\n"
                  "Commands.register('add', { run = function(a, b) return tostring(a + b) end })\n"
                  "Entities.define('a', { health = 12, speed = 0.25, hurt = function(a, hit) hit.damage *= 2 end,\n"
                  "  tick = function(a) a:wander() a:pathTo(world.players()[1]) a.health += 1 end,\n"
                  "  on = { death = function(a) print('fallen\\0!') world.spawn('a', { x = 9 }):remove() end,\n"
                  "    ['host:poke'] = function(a, event)\n"
                  "      event.data, event.cancelled = game.ask(event.data, event.player), true\n"
                  "      event.player:damage(3, a) a:emit('demo:ouch', { a.data.mood }) world.sound('beep', a)\n"
                  "    end } })\n",
                  anim, colour) > 0);
  REQUIRE(fclose(file) == 0);
}

typedef struct {
  int spawned, removed, wandered;
  float heading, damage;
} Game;

static uint64_t on_spawn(void *user, const char *kind, float x, float y, float z) {
  ((Game *)user)->spawned += strcmp(kind, "demo:a") == 0 && x + y + z == 9;
  return 77;
}

static bool on_remove(void *user, uint64_t id) { return (((Game *)user)->removed = (int)id); }

static void on_wander(void *user, uint64_t id) { ((Game *)user)->wandered += id == 1; }

static void on_move(void *user, uint64_t id, float x, float y, float z) {
  ((Game *)user)->heading = id == 1 && y == 0 && z < 2 ? x : -1;
}

static void on_damage(void *user, uint64_t id, float damage, uint64_t attacker) {
  ((Game *)user)->damage = id == 2 && attacker == 1 ? damage : -1;
}

static float on_solid(void *user, int32_t x, int32_t y, int32_t z) {
  return user && y < 0 && abs(x) + abs(z) < 50 ? 1 : 0;
}

static const char *on_call(void *user, const char *action, const char *pack, const char *arguments) {
  REQUIRE(user && !strcmp(action, "game.ask") && !strcmp(pack, "demo") && !strcmp(arguments, "[\"why\",2.0]"));
  REQUIRE(mobsmith_tick(runtime) == MOBSMITH_STATUS_BUSY && mobsmith_free(runtime) == MOBSMITH_STATUS_BUSY);
  return "\"because\"";
}

// From the front, along a line just above the ground, with a letter for each quarter of a block from x = -1 to 1.
static bool shows(const char *wanted) {
  char row[] = "........";
  MobsmithFrame frame = {.size = sizeof frame};
  MobsmithBatch batch = {.size = sizeof batch};
  MobsmithTexture texture = {.size = sizeof texture};
  OK(mobsmith_advance(runtime, 0.05f));
  OK(mobsmith_draw(runtime, NULL, &frame));
  for (size_t index = 0; index < frame.batch_count; index++) {
    OK(mobsmith_batch(runtime, index, &batch));
    for (size_t each = 0; each < batch.instance_count * batch.quad_count; each++) {
      const size_t instance = each / batch.quad_count;
      const MobsmithVertex *quad = &batch.vertices[4 * (each % batch.quad_count)];
      const float *matrix = &batch.matrices[12 * (instance * batch.part_count + quad->part)];
      if (frame.ids[batch.instances[instance].entity] != 1) continue;
      float ends[2];
      for (size_t end = 0; end < 2; end++) {
        const float *at = quad[2 * end].position;
        ends[end] = matrix[0] * at[0] + matrix[1] * at[1] + matrix[2] * at[2] + matrix[3];
      }
      OK(mobsmith_texture(runtime, batch.instances[instance].texture, &texture));
      const size_t u = (size_t)((quad[0].uv[0] + quad[2].uv[0]) / 2 * (float)texture.width);
      const size_t v = (size_t)((quad[0].uv[1] + quad[2].uv[1]) / 2 * (float)texture.height);
      const uint8_t *texel = &texture.rgba[4 * (v * texture.width + u)];
      for (int column = 0; column < 8; column++) {
        const float x = ((float)column - 3.5f) / 4;
        if ((x - ends[0]) * (x - ends[1]) < 0) row[column] = texel[0] > texel[1] ? 'r' : 'g';
      }
    }
  }
  REQUIRE(mobsmith_batch(runtime, frame.batch_count, &batch) == MOBSMITH_STATUS_END);
  return strcmp(row, wanted) == 0;
}

static void own_lua_is_5_4(void) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  REQUIRE(luaL_dostring(lua, "return _VERSION .. (1 << 2)") == LUA_OK && !strcmp(lua_tostring(lua, -1), "Lua 5.44"));
  lua_close(lua);
}

static void scripts_and_the_game_reach_each_other(Game *game) {
  MobsmithEntity both[2] = {{.size = sizeof *both, .id = 1},
                            {.size = sizeof *both, .id = 2, .position = {5, 0, 0}, .is_player = true}};
  MobsmithType type = {.size = sizeof type};
  OK(mobsmith_type(runtime, 0, &type));
  REQUIRE(type.speed == 0.25f);
  OK(mobsmith_spawn(runtime, type.id, &both[0]));
  OK(mobsmith_spawn(runtime, "host:player", &both[1]));
  REQUIRE(both[0].health == 12 && mobsmith_type(runtime, 1, &type) == MOBSMITH_STATUS_END);
  OK(mobsmith_walk(&both[0], 0.25f));
  OK(mobsmith_set(runtime, both, 2));
  for (int i = 0; i < 3; i++) OK(mobsmith_tick(runtime));
  OK(mobsmith_get(runtime, both, 2));
  REQUIRE(both[0].health == 15 && both[0].limb_amount == 0.4f && game->wandered == 3 && game->heading > 0);

  const char *text;
  MobsmithEvent event = {.size = sizeof event, .name = "host:poke", .data = "\"why\"", .entity = 1, .player = 2};
  OK(mobsmith_set_data(runtime, 1, "mood", "\"sore\""));
  OK(mobsmith_emit(runtime, &event));
  REQUIRE(event.cancelled && !strcmp(event.data, "\"because\"") && game->damage == 3);
  OK(mobsmith_next_event(runtime, &event));
  REQUIRE(!strcmp(event.name, "demo:ouch") && !strcmp(event.data, "[\"sore\"]") && event.entity == 1);
  REQUIRE(mobsmith_next_event(runtime, &event) == MOBSMITH_STATUS_END);
  MobsmithSound sound = {.size = sizeof sound};
  OK(mobsmith_next_sound(runtime, &sound));
  REQUIRE(sound.length > 44 && !memcmp(sound.bytes, "RIFF", 4) && sound.entity == 1);
  OK(mobsmith_get_data(runtime, 1, &text));
  REQUIRE(!strcmp(text, "{\"mood\":\"sore\"}"));
  OK(mobsmith_command(runtime, "add 2 3", &text));
  REQUIRE(!strcmp(text, "5"));

  float damage = 2;
  OK(mobsmith_hurt(runtime, 1, 2, &damage));
  OK(mobsmith_died(runtime, 1, 2));
  REQUIRE(damage == 4 && game->spawned == 1 && game->removed == 77);
  OK(mobsmith_next_printed(runtime, &text));
  REQUIRE(!strncmp(text, "[demo] fallen", 13) && text[strlen(text) - 1] == '!');
}

static void a_save_changes_the_picture(void) {
  bool changed = false;
  float matrix[12];
  REQUIRE(shows("...rr..."));
  save("#00ff00", "self.body.x = 8");
  while (!shows(".....gg.")) {
    OK(mobsmith_update(runtime, NULL));
    usleep(10000);
  }
  OK(mobsmith_turn_part(runtime, 1, "body", 0, 0, 1.5708f, 1));
  OK(mobsmith_locate(runtime, 1, "top", matrix));
  REQUIRE(fabsf(matrix[3] - 0.5f) < 0.001f && fabsf(matrix[7]) < 0.001f);
  OK(mobsmith_turn_part(runtime, 1, "body", 0, 0, 0, 0));

  MobsmithDiagnostic problem = {.size = sizeof problem};
  REQUIRE(mobsmith_diagnostic(runtime, 0, &problem) == MOBSMITH_STATUS_END);
  save("#ff0000", "if");
  OK(mobsmith_reload(runtime, &changed));
  OK(mobsmith_diagnostic(runtime, 0, &problem));
  REQUIRE(changed && problem.is_error && problem.line == 3 && !strcmp(problem.file, "scripts/a.lua") &&
          shows(".....gg."));
}

static void mistakes_are_errors(void) {
  // As a program built against a later header has it.
  struct {
    MobsmithEntity known;
    double more;
  } later[2] = {{{.size = sizeof *later, .id = 2}, 7}, {{.size = sizeof *later, .id = 1}, 8}};
  OK(mobsmith_get(runtime, &later[0].known, 2));
  REQUIRE(later[0].known.is_player && later[1].known.health == 15 && later[0].more == 7 &&
          later[1].known.size == sizeof *later);

  MobsmithEntity entity = {.size = sizeof entity, .id = 1}, unsized = {.id = 3};
  MobsmithRuntime null = {0}, other;
  const char *nowhere[] = {"nowhere", NULL};
  const MobsmithOptions lost = {.size = sizeof lost, .packs = nowhere};
  const MobsmithStatus bad[] = {mobsmith_spawn(runtime, "demo:a", &entity),
                                mobsmith_spawn(runtime, "demo:a", &unsized),
                                mobsmith_spawn(runtime, NULL, &entity),
                                mobsmith_spawn(runtime, "\xff", &entity),
                                mobsmith_set(runtime, NULL, 1),
                                mobsmith_set_data(runtime, 1, "a", "{"),
                                mobsmith_draw(runtime, NULL, NULL),
                                mobsmith_advance(runtime, NAN),
                                mobsmith_new(NULL, &other),
                                mobsmith_locate(runtime, 1, "top", NULL),
                                mobsmith_hurt(runtime, 1, 0, NULL),
                                mobsmith_emit(runtime, NULL)};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) REQUIRE(bad[i] == MOBSMITH_STATUS_BAD_ARGUMENT);
  REQUIRE(mobsmith_new(&lost, &other) == MOBSMITH_STATUS_NOT_FOUND && strstr(mobsmith_last_error(), "nowhere"));
  OK(mobsmith_despawn(runtime, 1));
  REQUIRE(mobsmith_get(runtime, &entity, 1) == MOBSMITH_STATUS_NOT_FOUND &&
          mobsmith_tick(null) == MOBSMITH_STATUS_BAD_HANDLE);
  OK(mobsmith_free(runtime));
  const MobsmithOptions empty = {.size = sizeof empty};
  OK(mobsmith_new(&empty, &other));
  REQUIRE(mobsmith_tick(runtime) == MOBSMITH_STATUS_BAD_HANDLE && mobsmith_free(runtime) == MOBSMITH_STATUS_BAD_HANDLE);
  OK(mobsmith_free(other));
}

int main(int argc, char **argv) {
  // It only turns a hang into a failure.
  alarm(300);
  REQUIRE(argc == 2 && chdir(argv[1]) == 0 && mkdir("demo", 0700) == 0 && mkdir("demo/scripts", 0700) == 0);
  save("#ff0000", "");
  Game game = {0};
  const char *packs[] = {"demo", NULL}, *actions[] = {"game.ask", NULL};
  const MobsmithHost host = {sizeof host, &game, on_spawn, on_remove, on_wander, on_move, on_damage, on_solid, on_call};
  const MobsmithOptions options = {
      .size = sizeof options, .packs = packs, .actions = actions, .host = &host, .watch = true};
  OK(mobsmith_new(&options, &runtime));
  own_lua_is_5_4();
  scripts_and_the_game_reach_each_other(&game);
  a_save_changes_the_picture();
  mistakes_are_errors();
  own_lua_is_5_4();
  printf("mobsmith %s\n", mobsmith_version());
  return 0;
}
