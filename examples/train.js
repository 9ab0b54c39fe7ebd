// Trains a TensorFlow.js model to tell a day's four temperatures from its number.
// Run it from the project's folder: node examples/train.js

import * as tf from "@tensorflow/tfjs";
import { readParsedExamples } from "tensorwire";

const model = tf.sequential();
model.add(tf.layers.dense({ inputShape: [1], units: 4, kernelInitializer: "zeros" }));
model.compile({ optimizer: tf.train.sgd(0.5), loss: "meanSquaredError" });

for (let epoch = 0; epoch < 20; epoch++) {
  const batches = readParsedExamples(
    "examples/weather.tfrecord",
    {
      day: { kind: "FixedLenFeature", shape: [1], dtype: "int64" },
      temperature: { kind: "FixedLenFeature", shape: [4], dtype: "float32" },
    },
    { batchSize: 32, shuffle: { seed: epoch }, dropRemainder: true },
  );
  let loss;
  for await (const { day, temperature } of batches) {
    // TensorFlow.js has no int64.
    const x = tf.tensor(
      Float32Array.from(day.values, (one) => Number(one) / 100 - 1),
      day.shape,
    );
    const y = tf.tensor(temperature.values, temperature.shape);
    loss = await model.trainOnBatch(x, y);
    tf.dispose([x, y]);
  }
  console.log(`epoch ${epoch}: loss ${loss}`);
}
console.log(
  "day 100:",
  model
    .predict(tf.zeros([1, 1]))
    .dataSync()
    .join(),
);
