import { decodeExample, decodeSequenceExample } from "tensorwire";
import { fromBase64, mapValues, testVectors, toTensor } from "./vectors.js";

const toFeature = (feature) => feature && toTensor(feature).values;

testVectors("example_decode", {
  run: ({ message, bytes }) =>
    (message === "Example" ? decodeExample : decodeSequenceExample)(fromBase64(bytes)),
  expect: ({ features, context, feature_lists }) =>
    features
      ? mapValues(features, toFeature)
      : {
          context: mapValues(context, toFeature),
          featureLists: mapValues(feature_lists, (steps) => steps.map(toFeature)),
        },
});
