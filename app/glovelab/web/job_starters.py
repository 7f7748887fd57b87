"""Who starts a job, and so may cancel it: a browser known by its cookie, or a program that keeps none."""

import hashlib

from fastapi import Request, Response

from glovelab.jobs.job_records import JobRecord
from glovelab.web.library import COOKIE, set_owner_cookie

_ANY_PROGRAM = "program"
# Inside another site's frame a browser keeps only a partitioned cookie, which the library's is not.
_FRAME_COOKIE = "glovelab_jobs"


def starters_of(request: Request, response: Response, secret: str) -> list[str]:
    """Return the names under which the sender may later cancel a job, and give it the cookies for that.

    `secret` is the sender's, from `library.owner_of`.
    """
    set_owner_cookie(request, response, secret)
    if _FRAME_COOKIE not in request.cookies:
        response.headers.append(
            "Set-Cookie", f"{_FRAME_COOKIE}={secret}; Path=/; HttpOnly; Secure; SameSite=None; Partitioned"
        )
    return [_digest(secret), *names_of(request)]


def names_of(request: Request) -> list[str]:
    """Return the names by which a request's sender is known: a hash of each of its cookies.

    Programs that call the JSON API without a cookie cannot be told apart, so they share one name. A browser
    is never taken for one, because it sends Origin with every write.
    """
    secrets = [request.cookies[name] for name in (COOKIE, _FRAME_COOKIE) if name in request.cookies]
    is_api = request.url.path.startswith(f"{request.scope.get('root_path', '')}/api/")
    if not secrets and is_api and "origin" not in request.headers:
        return [_ANY_PROGRAM]
    return list(map(_digest, secrets))


def may_cancel(request: Request, job: JobRecord) -> bool:
    return job.may_be_cancelled_by(names_of(request))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:16]
