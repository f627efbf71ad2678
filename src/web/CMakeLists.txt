# Bundles the dashboard, and leaves the files to serve in `web_files`.

find_program(NPM npm REQUIRED)

# Bundling needs no development packages. scripts/lint and tests/browser/run install those.
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
add_custom_command(
  OUTPUT ${modules}/.package-lock.json
  COMMAND ${NPM} ci --omit=dev --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.ts *.tsx *.css)
# scripts/lint writes this file. It holds only types, which esbuild drops without reading them.
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/api/generated.ts)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/app.js ${CMAKE_CURRENT_BINARY_DIR}/app.css)
set(seeder ${PROJECT_BINARY_DIR}/seed-example.mjs)
file(GLOB seeder_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/history/*.ts)
set(esbuild ${modules}/.bin/esbuild --bundle --log-level=warning)
add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${esbuild} --minify --target=es2022 --outdir=${CMAKE_CURRENT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/app.tsx
  DEPENDS ${sources} ${modules}/.package-lock.json
  VERBATIM)
add_custom_command(
  OUTPUT ${seeder}
  COMMAND ${esbuild} --platform=node --format=esm --outfile=${seeder}
          ${PROJECT_SOURCE_DIR}/examples/history/main.ts
  DEPENDS ${seeder_sources} ${modules}/.package-lock.json
  VERBATIM)
add_custom_target(faultline_web DEPENDS ${bundle} ${seeder})

set(web_files ${bundle} ${CMAKE_CURRENT_SOURCE_DIR}/index.html ${CMAKE_CURRENT_SOURCE_DIR}/icon.svg
    PARENT_SCOPE)
