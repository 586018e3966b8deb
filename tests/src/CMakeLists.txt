add_executable(quintet_decay decay.cpp)
quintet_set_kind(quintet_decay host)
target_link_libraries(quintet_decay PRIVATE quintet::application)

foreach(topic collect command_line failure output restart)
  quintet_add_python_test(${topic} SCRIPT ${topic}_test.py EXECUTABLE quintet_decay)
endforeach()
quintet_add_python_test(documentation SCRIPT documentation_test.py)
quintet_add_python_test(transport_output SCRIPT transport_output_test.py)
