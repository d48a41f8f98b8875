# halation_add_kernels(FLOOR TABLE [FOLDER...]) compiles each *_kernel.cpp of a floor, and of any other folders of src/,
# once for each instruction set. FLOOR/kernels.h declares their table; see core/instruction_sets.h.
#
# Inline functions and templates, the standard library's too, get a copy in each set's objects, and a linker
# keeps whichever it meets first: baseline code could end up calling AVX-512. So each set's objects are merged
# and sealed, leaving its table of entry points as the only visible symbol. That takes GNU ld; without it, or
# with HALATION_ONE_TARGET, a single set is built.
option(HALATION_ONE_TARGET "Build the kernels for one instruction set only (AVX2 on x86-64)" OFF)
find_program(HALATION_GNU_LD ld.bfd)

# It reads `floor`, `table` and `sources` from its caller, and adds to its `declarations` and `choices`.
function(halation_add_instruction_set name)
  cmake_parse_arguments(PARSE_ARGV 1 set "SEAL;SCALAR;BATCH" "X86_LEVEL;HIGHWAY_TARGET" "")
  set(kernels ${floor}_kernels_${name})
  add_library(${kernels} OBJECT ${sources})
  halation_batch_by_folder(${kernels})
  if(set_BATCH AND NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${kernels} PROPERTIES UNITY_BUILD ON)
  endif()
  target_include_directories(${kernels} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${kernels} SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${kernels} PRIVATE glm::glm)
  target_compile_definitions(${kernels} PRIVATE HALATION_TARGET=${name} HALATION_TABLE=halation_${kernels})
  target_compile_options(${kernels} PRIVATE -fno-lto -ffp-contract=fast $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  # GCC would pass any struct of more than two vectors through the stack.
  target_compile_options(${kernels} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>)
  # Kernels fill only the parts of a struct that a material uses, which GCC cannot follow.
  target_compile_options(${kernels} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
  if(NOT set_SCALAR)
    # Without HWY_DISABLE_PCLMUL_AES, Highway quietly takes x86-64-v3 for SSSE3.
    target_compile_definitions(${kernels} PRIVATE HALATION_SIMD HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  endif()
  set(runs true)
  if(set_X86_LEVEL)
    target_compile_options(${kernels} PRIVATE -march=${set_X86_LEVEL})
    target_compile_definitions(${kernels} PRIVATE HALATION_HIGHWAY_TARGET=${set_HIGHWAY_TARGET})
    set(runs "__builtin_cpu_supports(\"${set_X86_LEVEL}\")")
  endif()
  set(declarations "${declarations}extern \"C\" const ${table} halation_${kernels};\n" PARENT_SCOPE)
  set(choices "${choices}        if (${runs} && is_allowed(\"${name}\")) sets.push_back({\"${name}\", &halation_${kernels}});\n" PARENT_SCOPE)

  set(objects $<TARGET_OBJECTS:${kernels}>)
  if(set_SEAL)
    set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${kernels}.o)
    add_custom_command(
      OUTPUT ${sealed} DEPENDS ${kernels} ${objects} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DLD=${HALATION_GNU_LD} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
              -DTABLE=halation_${kernels} -DSEALED=${sealed} "-DOBJECTS=${objects}"
              -P ${PROJECT_SOURCE_DIR}/cmake/seal.cmake)
    set(objects ${sealed})
  endif()
  target_sources(halation_${floor} PRIVATE ${objects})
endfunction()

function(halation_add_kernels floor table)
  foreach(folder ${floor} ${ARGN})
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*_kernel.cpp)
    list(APPEND sources ${found})
  endforeach()
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    halation_add_instruction_set(native)
  elseif(HALATION_ONE_TARGET OR NOT HALATION_GNU_LD)
    halation_add_instruction_set(avx2 X86_LEVEL x86-64-v3 HIGHWAY_TARGET HWY_AVX2)
  else()
    halation_add_instruction_set(avx512 SEAL X86_LEVEL x86-64-v4 HIGHWAY_TARGET HWY_AVX3)
    halation_add_instruction_set(avx2 SEAL X86_LEVEL x86-64-v3 HIGHWAY_TARGET HWY_AVX2)
    halation_add_instruction_set(sse4 SEAL BATCH X86_LEVEL x86-64-v2 HIGHWAY_TARGET HWY_SSE4)
    halation_add_instruction_set(scalar SEAL BATCH SCALAR)
  endif()
  # Only Highway's assertions need its library.
  target_link_libraries(halation_${floor} PUBLIC $<$<NOT:$<CONFIG:Release>>:hwy::hwy>)
  set(header ${floor}/kernels.h)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/instruction_sets.cpp.in instruction_sets.cpp @ONLY)
  target_sources(halation_${floor} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/instruction_sets.cpp)
endfunction()
