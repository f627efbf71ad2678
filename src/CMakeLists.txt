faultline_module(model
  SOURCES
    model/file.cpp model/pattern.cpp model/quarantine.cpp model/report.cpp model/run_fields.cpp
    model/text.cpp model/time.cpp
  PRIVATE fmt::fmt PkgConfig::re2)

faultline_module(normalise
  SOURCES normalise/inference.cpp normalise/signature.cpp normalise/vocabulary.cpp
  PUBLIC faultline::model
  PRIVATE PkgConfig::libxxhash)

faultline_module(sketch
  SOURCES sketch/offloading.cpp sketch/scalar_sketcher.cpp sketch/simd_sketcher.cpp
  PRIVATE hwy::hwy)
set_source_files_properties(sketch/simd_sketcher.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

faultline_module(cluster
  SOURCES cluster/band_table.cpp cluster/clustering.cpp cluster/noise.cpp cluster/similarity.cpp
  PUBLIC faultline::normalise faultline::sketch)

faultline_module(verdict
  SOURCES
    verdict/comparison.cpp verdict/gate.cpp verdict/markdown.cpp verdict/pytorch.cpp
    verdict/skip_lists.cpp verdict/standing.cpp verdict/traits.cpp verdict/verdict.cpp
  PUBLIC faultline::model
  PRIVATE fmt::fmt simdjson::simdjson)

faultline_module(store
  SOURCES
    store/clusters.cpp store/connection.cpp store/decisions.cpp store/digest.cpp
    store/evidence.cpp store/jobs.cpp store/log_text.cpp store/messages.cpp store/migrations.cpp
    store/placement.cpp store/quarantines.cpp store/regrouping.cpp store/results.cpp
    store/run_writer.cpp store/runs.cpp store/store.cpp store/tests.cpp
  PUBLIC faultline::normalise
  PRIVATE fmt::fmt SQLiteCpp PkgConfig::libxxhash PkgConfig::libzstd PkgConfig::sqlite3)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/*.sql)
faultline_embed(store migration_files ${migrations})

faultline_module(service
  SOURCES
    service/arrival.cpp service/backend.cpp service/cluster_history.cpp
    service/daily_schedule.cpp service/explanation.cpp service/known_noise.cpp
    service/log_source.cpp service/recluster_job.cpp service/regrouping_plan.cpp
    service/service.cpp service/suggestions.cpp service/test_summary.cpp service/triage.cpp
    service/verdicts.cpp
  PUBLIC faultline::cluster faultline::parsers faultline::store faultline::verdict
  PRIVATE faultline::gpu spdlog::spdlog Threads::Threads)

faultline_module(http
  SOURCES
    http/api.cpp http/check_routes.cpp http/cluster_routes.cpp http/json.cpp
    http/quarantine_routes.cpp http/query.cpp http/run_routes.cpp http/server.cpp
    http/test_routes.cpp
  PUBLIC faultline::service
  PRIVATE Boost::json Boost::url simdjson::simdjson spdlog::spdlog)
set_source_files_properties(http/server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(faultline
  cli/answer.cpp cli/check.cpp cli/endpoint.cpp cli/history.cpp cli/inputs.cpp cli/main.cpp
  cli/quarantine.cpp cli/report.cpp cli/serve.cpp cli/stored.cpp cli/terminal.cpp cli/triage.cpp)
target_link_libraries(faultline PRIVATE
  faultline::http CLI11::CLI11 PkgConfig::libcurl simdjson::simdjson spdlog::spdlog)
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_DEFINITIONS FAULTLINE_VERSION="${PROJECT_VERSION}")
set_target_properties(faultline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
