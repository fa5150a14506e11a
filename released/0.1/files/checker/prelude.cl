#undef sub_group_all
#define sub_group_all(x) 1
