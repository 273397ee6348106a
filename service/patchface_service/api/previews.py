"""The route that shows an upload as the service sees it."""

import io

from fastapi import APIRouter, Request, Response
from PIL import Image
from pydantic import BaseModel

from patchface.errors import InputError
from patchface.vision.picture import open_picture
from patchface_service.api.bodies import documented, read_submission
from patchface_service.api.common import TheService, binary
from patchface_service.schemas.faces import OneProbe

router = APIRouter(tags=["faces"])
LONGEST_SIDE = 2048
SIZE_HEADERS = ("X-Upright-Width", "X-Upright-Height")
SIDE = {"description": "Of the upright upload, in pixels", "schema": {"type": "integer"}}


class NoOptions(BaseModel): ...


@router.post(
    "/preview",
    response_class=Response,
    responses={200: binary("image/jpeg")[200] | {"headers": dict.fromkeys(SIZE_HEADERS, SIDE)}},
    openapi_extra=documented(OneProbe),
)
async def preview(request: Request, service: TheService) -> Response:
    """The image upright, as a JPEG of up to 2,048 pixels a side, to draw an answer's boxes on.

    Browsers cannot read every format, and do not turn every one upright. Nothing is stored.
    """
    content = (await read_submission(request, service, OneProbe, NoOptions())).uploads[0].content
    if not isinstance(content, bytes):
        raise InputError("wrong_input", "A vector has no picture. Send an `image`.")

    def work() -> Response:
        file = io.BytesIO()
        with open_picture(content, service.weights.vision.limits) as picture:
            Image.fromarray(picture.fitted(LONGEST_SIDE)).save(file, "JPEG", quality=95)
        size = dict(zip(SIZE_HEADERS, map(str, picture.size), strict=True))
        return Response(file.getvalue(), media_type="image/jpeg", headers=size)

    return await service.run(work)
