"""Routes on API keys."""

from fastapi import APIRouter, Request, Response

from patchface_service.api.common import TheService
from patchface_service.schemas.keys import KeyList, KeyRequest, NewKey, OwnKey

router = APIRouter(tags=["keys"])


@router.get("/key")
async def get_own_key(request: Request) -> OwnKey:
    """The name, scopes and gallery of the key that asks."""
    return OwnKey(key=request.scope["key"])


@router.get("/keys")
def list_keys(service: TheService) -> KeyList:
    return KeyList(keys=service.keys.all())


@router.post("/keys", status_code=201)
def create_key(service: TheService, body: KeyRequest, response: Response) -> NewKey:
    """Once there is a key, every request needs one. The first must be an untied admin key."""
    response.headers["Cache-Control"] = "no-store"
    return service.keys.create(body)


@router.delete("/keys/{id}", status_code=204)
def revoke_key(service: TheService, id: str) -> None:
    """The key stops working here at once, and on every replica within 2 s."""
    service.keys.revoke(id)
