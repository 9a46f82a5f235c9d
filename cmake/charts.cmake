# Finds Vega and Vega-Lite, which draw the report's charts, and sets TEXPROBE_CHART_FILES to the
# files to build in. Their packages are taken from TEXPROBE_CHARTS_DIR, where npm puts them if they
# are missing. Without them the report still has its text and tables.

set(TEXPROBE_CHARTS_DIR "${PROJECT_BINARY_DIR}/charts" CACHE PATH
    "The folder for the npm packages of Vega and Vega-Lite")
set(TEXPROBE_CHART_FILES "")

function(texprobe_chart_package name version sha256)
  set(archive "${TEXPROBE_CHARTS_DIR}/${name}-${version}.tgz")
  find_program(TEXPROBE_NPM npm)
  if(NOT EXISTS "${archive}" AND TEXPROBE_NPM)
    file(MAKE_DIRECTORY "${TEXPROBE_CHARTS_DIR}")
    execute_process(COMMAND "${TEXPROBE_NPM}" pack --silent --ignore-scripts "${name}@${version}"
                    WORKING_DIRECTORY "${TEXPROBE_CHARTS_DIR}" OUTPUT_QUIET TIMEOUT 60)
  endif()
  if(NOT EXISTS "${archive}")
    message(WARNING "Reports will have no charts, since npm could not fetch ${archive}")
    return()
  endif()
  file(SHA256 "${archive}" found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${archive} has the checksum ${found}, not ${sha256}; delete it")
  endif()
  set(folder "${PROJECT_BINARY_DIR}/unpacked/${name}-${version}")
  set(files "${folder}/package/build/${name}.min.js" "${folder}/${name}.license")
  if(NOT EXISTS "${folder}/${name}.license")
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}"
         PATTERNS "package/build/${name}.min.js" package/LICENSE)
    file(RENAME "${folder}/package/LICENSE" "${folder}/${name}.license")
  endif()
  set(TEXPROBE_CHART_FILES ${TEXPROBE_CHART_FILES} ${files} PARENT_SCOPE)
endfunction()

texprobe_chart_package(vega 6.2.0 aa98ba8c2141f60123e98cdac229303450b1401e5c20f4434a18431e9a9a344d)
texprobe_chart_package(vega-lite 6.4.1
                       7226845c140626b2bf2dae3dd7372d6e2dbdf65380d857c70da8e487ca6cf15e)
