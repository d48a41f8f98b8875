// Takes libjbig's place in the wheel, so that libtiff refuses JBIG, a compression for faxes, with a message.
extern "C" {
int jbg_dec_in() { return 7 << 4; }  // JBG_EIMPL
const char* jbg_strerror() { return "halation's wheel cannot read JBIG"; }
void jbg_dec_free() {}
void jbg_dec_getimage() {}
void jbg_dec_getsize() {}
void jbg_dec_init() {}
void jbg_enc_free() {}
void jbg_enc_init() {}
void jbg_enc_out() {}
void jbg_newlen() {}
}
