// A metriccheck worker for TensorFlow.js. docs/protocol.md describes the protocol.
//
//   npm install --prefix examples/node
//   metriccheck check --exec "node examples/node/worker.js"

// Standard output belongs to the protocol.
console.log = console.error;
const readline = require("node:readline");
const tf = require("@tensorflow/tfjs");

// The name in tf.metrics, the metric, and the kinds of input that it is meant for.
const FUNCTIONS = [
  ["meanSquaredError", "mse"],
  ["meanAbsoluteError", "mae"],
  ["meanAbsolutePercentageError", "mape"],
  ["r2Score", "r2"],
  ["binaryAccuracy", "accuracy", ["binary"]],
  ["precision", "precision", ["binary"]],
  ["recall", "recall", ["binary"]],
  ["binaryCrossentropy", "log_loss", ["binary"]],
];

const TYPED_ARRAYS = {
  float64: Float64Array, float32: Float32Array, bool: Uint8Array,
  int64: BigInt64Array, int32: Int32Array, int16: Int16Array, int8: Int8Array,
  uint64: BigUint64Array, uint32: Uint32Array, uint16: Uint16Array, uint8: Uint8Array,
};

class Unsupported extends Error {}

// tfjs has one float type and one integer type. Row i stands repeats[i] times.
function tensor(values, shape, dtype, repeats) {
  const type = dtype.includes("int") ? "int32" : dtype === "bool" ? "bool" : "float32";
  const rows = tf.tensor(values, shape, type);
  return repeats.length ? rows.gather(repeats.flatMap((count, row) => Array(count).fill(row))) : rows;
}

function decode({ dtype, shape, data }, repeats = []) {
  if (!(dtype in TYPED_ARRAYS)) throw new Unsupported(`tfjs has no ${dtype}`);
  const bytes = new Uint8Array(Buffer.from(data, "base64"));
  const values = Array.from(new TYPED_ARRAYS[dtype](bytes.buffer), Number);
  if (dtype.includes("int") && values.some((value) => value !== (value | 0))) {
    throw new Unsupported("tfjs has no integers beyond 32 bits");
  }
  return tensor(values, shape, dtype, repeats);
}

function encode(number) {
  if (Number.isFinite(number)) return number;
  return Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

function outcome(name, { y_true, y_pred, repeats }) {
  try {
    const result = tf.tidy(() => tf.metrics[name](decode(y_true, repeats), decode(y_pred, repeats)).dataSync());
    return { kind: "value", value: Array.from(result, encode) };
  } catch (error) {
    return { kind: error instanceof Unsupported ? "unsupported" : "refusal", message: error.message };
  }
}

function opened() {
  const subjects = FUNCTIONS.map(([name, metric, tasks]) => ({
    name,
    metric,
    tasks,
    // The rest only serves to write reproducers in JavaScript.
    setup: `const tf = require("@tensorflow/tfjs");\n${tensor}`,
    template: `tf.metrics.${name}({y_true}, {y_pred})`,
    syntax: {
      array: 'tensor([{values}], [{shape}], "{dtype}", [{repeats}])',
      print: "console.log({call}.dataSync().join());",
      nan: "NaN",
      inf: "Infinity",
      "-inf": "-Infinity",
    },
  }));
  return { protocol: 1, subjects, versions: { tfjs: tf.version.tfjs } };
}

const reply = (message) => process.stdout.write(JSON.stringify(message) + "\n");

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (request.op === "open") reply(opened());
  else for (const item of request.items) reply(outcome(request.subject, item));
});
