CPPFLAGS += -I$(VPATH)/../../support -MD

app: main.o library.o
	$(CXX) $(LDFLAGS) $^ -o $@
