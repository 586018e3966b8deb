quintet_add_test(pic_pointwise SOURCES atomic_test.cpp motion_test.cpp LIBRARIES quintet::pic)
if(NOT quintet_has_gpu_loops)  # it compares the two forms of the push
  quintet_add_test(pic_push SOURCES push_test.cpp LIBRARIES quintet::pic_gpu_loops)
endif()

foreach(name atoms fields input output parallel particles problems stability self_fields)
  quintet_add_python_test(pic.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(pic.validation SCRIPT validation_test.py VALIDATION)
