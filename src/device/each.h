/* EACH(f, x, a, b, ...) expands to f(x, a) f(x, b) ..., for up to 32 items. */
#ifndef DEVICE_EACH_H
#define DEVICE_EACH_H

#define EACH(f, x, ...)                                                                            \
    EACH_OF(EACH_PICK(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, \
                      16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),                   \
            f, x, __VA_ARGS__)
#define EACH_PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, \
                  _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, n, ...)    \
    n
#define EACH_OF(n, ...) EACH_NAMED(n, __VA_ARGS__)
#define EACH_NAMED(n, ...) EACH_##n(__VA_ARGS__)

#define EACH_1(f, x, a) f(x, a)
#define EACH_2(f, x, a, ...) f(x, a) EACH_1(f, x, __VA_ARGS__)
#define EACH_3(f, x, a, ...) f(x, a) EACH_2(f, x, __VA_ARGS__)
#define EACH_4(f, x, a, ...) f(x, a) EACH_3(f, x, __VA_ARGS__)
#define EACH_5(f, x, a, ...) f(x, a) EACH_4(f, x, __VA_ARGS__)
#define EACH_6(f, x, a, ...) f(x, a) EACH_5(f, x, __VA_ARGS__)
#define EACH_7(f, x, a, ...) f(x, a) EACH_6(f, x, __VA_ARGS__)
#define EACH_8(f, x, a, ...) f(x, a) EACH_7(f, x, __VA_ARGS__)
#define EACH_9(f, x, a, ...) f(x, a) EACH_8(f, x, __VA_ARGS__)
#define EACH_10(f, x, a, ...) f(x, a) EACH_9(f, x, __VA_ARGS__)
#define EACH_11(f, x, a, ...) f(x, a) EACH_10(f, x, __VA_ARGS__)
#define EACH_12(f, x, a, ...) f(x, a) EACH_11(f, x, __VA_ARGS__)
#define EACH_13(f, x, a, ...) f(x, a) EACH_12(f, x, __VA_ARGS__)
#define EACH_14(f, x, a, ...) f(x, a) EACH_13(f, x, __VA_ARGS__)
#define EACH_15(f, x, a, ...) f(x, a) EACH_14(f, x, __VA_ARGS__)
#define EACH_16(f, x, a, ...) f(x, a) EACH_15(f, x, __VA_ARGS__)
#define EACH_17(f, x, a, ...) f(x, a) EACH_16(f, x, __VA_ARGS__)
#define EACH_18(f, x, a, ...) f(x, a) EACH_17(f, x, __VA_ARGS__)
#define EACH_19(f, x, a, ...) f(x, a) EACH_18(f, x, __VA_ARGS__)
#define EACH_20(f, x, a, ...) f(x, a) EACH_19(f, x, __VA_ARGS__)
#define EACH_21(f, x, a, ...) f(x, a) EACH_20(f, x, __VA_ARGS__)
#define EACH_22(f, x, a, ...) f(x, a) EACH_21(f, x, __VA_ARGS__)
#define EACH_23(f, x, a, ...) f(x, a) EACH_22(f, x, __VA_ARGS__)
#define EACH_24(f, x, a, ...) f(x, a) EACH_23(f, x, __VA_ARGS__)
#define EACH_25(f, x, a, ...) f(x, a) EACH_24(f, x, __VA_ARGS__)
#define EACH_26(f, x, a, ...) f(x, a) EACH_25(f, x, __VA_ARGS__)
#define EACH_27(f, x, a, ...) f(x, a) EACH_26(f, x, __VA_ARGS__)
#define EACH_28(f, x, a, ...) f(x, a) EACH_27(f, x, __VA_ARGS__)
#define EACH_29(f, x, a, ...) f(x, a) EACH_28(f, x, __VA_ARGS__)
#define EACH_30(f, x, a, ...) f(x, a) EACH_29(f, x, __VA_ARGS__)
#define EACH_31(f, x, a, ...) f(x, a) EACH_30(f, x, __VA_ARGS__)
#define EACH_32(f, x, a, ...) f(x, a) EACH_31(f, x, __VA_ARGS__)

#endif
