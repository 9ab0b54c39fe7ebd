// The messages that TensorFlow's tools put in TFRecord files: their field names, numbers and types, in the
// language of .proto files. A field that is not listed here is shown by its number.

export const BUILT_IN = [
  `syntax = "proto3";
  package tensorflow;

  message Example { Features features = 1; }
  message SequenceExample { Features context = 1; FeatureLists feature_lists = 2; }
  message Features { map<string, Feature> feature = 1; }
  message FeatureLists { map<string, FeatureList> feature_list = 1; }
  message FeatureList { repeated Feature feature = 1; }
  message Feature { oneof kind { BytesList bytes_list = 1; FloatList float_list = 2; Int64List int64_list = 3; } }
  message BytesList { repeated bytes value = 1; }
  message FloatList { repeated float value = 1; }
  message Int64List { repeated int64 value = 1; }

  // The core decodes a tensor by itself. These fields serve those of a dtype that it does not know.
  message TensorProto { int32 dtype = 1; TensorShapeProto tensor_shape = 2; bytes tensor_content = 4; }
  message TensorShapeProto {
    message Dim { int64 size = 1; string name = 2; }
    repeated Dim dim = 2; bool unknown_rank = 3;
  }

  message Event {
    double wall_time = 1; int64 step = 2; SourceMetadata source_metadata = 10;
    oneof what {
      string file_version = 3; bytes graph_def = 4; Summary summary = 5; LogMessage log_message = 6;
      SessionLog session_log = 7; TaggedRunMetadata tagged_run_metadata = 8; bytes meta_graph_def = 9;
    }
  }
  message SourceMetadata { string writer = 1; }
  message TaggedRunMetadata { string tag = 1; bytes run_metadata = 2; }
  message LogMessage {
    enum Level { UNKNOWN = 0; DEBUGGING = 10; INFO = 20; WARN = 30; ERROR = 40; FATAL = 50; }
    Level level = 1; string message = 2;
  }
  message SessionLog {
    enum SessionStatus { STATUS_UNSPECIFIED = 0; START = 1; STOP = 2; CHECKPOINT = 3; }
    SessionStatus status = 1; string checkpoint_path = 2; string msg = 3;
  }
  message Summary {
    message Image { int32 height = 1; int32 width = 2; int32 colorspace = 3; bytes encoded_image_string = 4; }
    message Audio {
      float sample_rate = 1; int64 num_channels = 2; int64 length_frames = 3; bytes encoded_audio_string = 4;
      string content_type = 5;
    }
    message Value {
      string tag = 1; string node_name = 7; SummaryMetadata metadata = 9;
      oneof value {
        float simple_value = 2; bytes obsolete_old_style_histogram = 3; Image image = 4; HistogramProto histo = 5;
        Audio audio = 6; TensorProto tensor = 8;
      }
    }
    repeated Value value = 1;
  }
  message SummaryMetadata {
    message PluginData { string plugin_name = 1; bytes content = 2; }
    PluginData plugin_data = 1; string display_name = 2; string summary_description = 3; DataClass data_class = 4;
  }
  enum DataClass { DATA_CLASS_UNKNOWN = 0; DATA_CLASS_SCALAR = 1; DATA_CLASS_TENSOR = 2; DATA_CLASS_BLOB_SEQUENCE = 3; }
  message HistogramProto {
    double min = 1; double max = 2; double num = 3; double sum = 4; double sum_squares = 5;
    repeated double bucket_limit = 6; repeated double bucket = 7;
  }`,

  `syntax = "proto3";
  package tensorflow.serving;

  message ExampleListWithContext { repeated Example examples = 1; Example context = 2; }

  message PredictionLog {
    LogMetadata log_metadata = 1;
    oneof log_type {
      ClassifyLog classify_log = 2; RegressLog regress_log = 3; MultiInferenceLog multi_inference_log = 4;
      SessionRunLog session_run_log = 5; PredictLog predict_log = 6; PredictStreamedLog predict_streamed_log = 7;
    }
  }
  message LogMetadata {
    ModelSpec model_spec = 1; SamplingConfig sampling_config = 2; repeated string saved_model_tags = 3;
    int64 timestamp_secs = 4; string dc = 5; string request_origin = 6; string request_criticality = 7;
  }
  message SamplingConfig { double sampling_rate = 1; int32 attributes = 2; }
  message ModelSpec {
    message Version { int64 value = 1; }
    string name = 1; string signature_name = 3;
    oneof version_choice { Version version = 2; string version_label = 4; }
  }

  message PredictLog { PredictRequest request = 1; PredictResponse response = 2; }
  message PredictStreamedLog { repeated PredictRequest request = 1; repeated PredictResponse response = 2; }
  message PredictRequest { ModelSpec model_spec = 1; map<string, TensorProto> inputs = 2; repeated string output_filter = 3; }
  message PredictResponse { map<string, TensorProto> outputs = 1; ModelSpec model_spec = 2; }

  message Input { oneof kind { ExampleList example_list = 1; ExampleListWithContext example_list_with_context = 2; } }
  message ExampleList { repeated Example examples = 1; }

  message ClassifyLog { ClassificationRequest request = 1; ClassificationResponse response = 2; }
  message ClassificationRequest { ModelSpec model_spec = 1; Input input = 2; }
  message ClassificationResponse { ClassificationResult result = 1; ModelSpec model_spec = 2; }
  message ClassificationResult { repeated Classifications classifications = 1; }
  message Classifications { repeated Class classes = 1; }
  message Class { string label = 1; float score = 2; }

  message RegressLog { RegressionRequest request = 1; RegressionResponse response = 2; }
  message RegressionRequest { ModelSpec model_spec = 1; Input input = 2; }
  message RegressionResponse { RegressionResult result = 1; ModelSpec model_spec = 2; }
  message RegressionResult { repeated Regression regressions = 1; }
  message Regression { float value = 1; }

  message MultiInferenceLog { MultiInferenceRequest request = 1; MultiInferenceResponse response = 2; }
  message MultiInferenceRequest { repeated InferenceTask tasks = 1; Input input = 2; }
  message MultiInferenceResponse { repeated InferenceResult results = 1; }
  message InferenceTask { ModelSpec model_spec = 1; string method_name = 2; }
  message InferenceResult {
    ModelSpec model_spec = 1;
    oneof result { ClassificationResult classification_result = 2; RegressionResult regression_result = 3; }
  }

  message SessionRunLog { SessionRunRequest request = 1; SessionRunResponse response = 2; }
  message SessionRunRequest {
    ModelSpec model_spec = 1; repeated NamedTensorProto feed = 2; repeated string fetch = 3; repeated string target = 4;
    bool tensor_name_is_alias = 6;
  }
  message SessionRunResponse { repeated NamedTensorProto tensor = 1; ModelSpec model_spec = 3; }
  message NamedTensorProto { string name = 1; TensorProto tensor = 2; }`,
];
