// Times npm's `molang`. Takes the expressions as JSON and the number of passes; prints nanoseconds for one evaluation
// and the sum of the results.
const { Molang } = require("molang");

const [sources, passes] = [JSON.parse(process.argv[2]), Number(process.argv[3])];
let time = 0;
const inputs = { "query.life_time": () => time, "query.modified_move_speed": () => 0.7 };
const molang = new Molang(inputs, { useCache: true, isFlat: true });
// Parsed once, which is its fastest way.
const parsed = sources.map((source) => molang.parse(source));

function run() {
  let sum = 0;
  for (let pass = 0; pass < passes; pass++) {
    time = (pass % 1000) * 0.01;
    for (const expression of parsed) sum += Number(expression.eval());
  }
  return sum;
}

run();
const start = process.hrtime.bigint();
const sum = run();
console.log(Number(process.hrtime.bigint() - start) / passes / sources.length, sum);
