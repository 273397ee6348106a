from patchface.vision.decode import decode_image, encode_png


def explain_png(data: bytes, faces, identifications) -> bytes:
    return encode_png(decode_image(data))
