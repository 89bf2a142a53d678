"""The Redis server between a coordinator and its workers, and the names that they use on it."""

import json
import os
import ssl
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, cast
from urllib.parse import quote, urlsplit

import redis
from celery import Celery
from kombu.exceptions import OperationalError
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from eiplgrader.errors import ConfigurationError

# The number is the job format's, so that unlike versions never meet.
_PREFIX = "eiplgrader.1"
TASK = f"{_PREFIX}.run"
_WORKERS = f"{_PREFIX}.workers"
HEARTBEAT_SECONDS, _HEARTBEAT_LIFE_SECONDS = 0.5, 4
_REPLY_LIFE_SECONDS = 60
_SOCKET_SECONDS = 5
BROKER_FAULTS = (redis.RedisError, OperationalError, OSError)


def queue_of(language: str) -> str:
    return f"{_PREFIX}.jobs.{language}"


@dataclass(frozen=True)
class Heartbeat:
    fingerprints: Mapping[str, str]  # by the languages that the worker serves
    slots: int
    job_ids: list[str]  # those that it holds


class Broker:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            # After a "/", "?" or "#" in the password, a part of it would be taken for the host.
            cut_short = "@" in parts.path + parts.query + parts.fragment
            if parts.scheme not in ("redis", "rediss") or not parts.hostname or cut_short:
                raise ValueError
            settings: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
        except ValueError:
            # Neither the URL nor the parser's words, as either may hold the password.
            raise ConfigurationError(
                "The broker must be redis://[:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS, "
                "with any special character of the password percent-encoded"
            ) from None
        host = parts.netloc.rpartition("@")[2]
        self.name = f"{parts.scheme}://{host}/{settings.get('db', 0)}"
        password = settings.get("password") or os.environ.get("EIPLGRADER_BROKER_PASSWORD", "")
        login = f"{quote(settings.get('username', ''), safe='')}:{quote(password, safe='')}@"
        address = self.name.replace("//", f"//{login}") if password else self.name
        tls: dict[str, Any] = {}
        if parts.scheme == "rediss":  # Celery would check no certificate unless told to
            files = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
            tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
            tls |= {name: settings[name] for name in files if name in settings}
        timeouts = {"socket_timeout": _SOCKET_SECONDS, "socket_connect_timeout": _SOCKET_SECONDS}
        self._redis = redis.Redis.from_url(
            address, retry=Retry(NoBackoff(), 0), max_connections=10_000, **timeouts, **tls
        )
        self.celery = Celery(set_as_current=False)
        self.celery.conf.update(
            broker_read_url=address,
            broker_write_url=address,
            broker_use_ssl=tls or False,
            # The coordinator resends a lost job in seconds, so Redis need not keep a copy.
            broker_transport_options={"ack_emulation": False, "max_retries": 0, **timeouts},
            broker_connection_max_retries=None,
            broker_channel_error_retry=True,
            task_publish_retry=False,
            task_serializer="json",
            accept_content=["json"],
            task_ignore_result=True,
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
        )

    def unreachable(self, error: BaseException) -> ConfigurationError:
        return ConfigurationError(f"The broker {self.name} cannot be used: {error}")

    def check(self) -> None:
        try:
            self._redis.ping()
        except BROKER_FAULTS as error:
            raise self.unreachable(error) from None

    def announce(self, worker: str, heartbeat: Heartbeat) -> None:
        key = f"{_WORKERS}.{worker}"
        with self._redis.pipeline() as batch:
            batch.set(key, json.dumps(asdict(heartbeat)), ex=_HEARTBEAT_LIFE_SECONDS)
            batch.sadd(_WORKERS, key)
            batch.execute()

    def workers(self) -> list[Heartbeat]:
        keys = list(cast(set[bytes], self._redis.smembers(_WORKERS)))
        beats = cast(list[bytes | None], self._redis.mget(keys)) if keys else []
        if gone := [key for key, beat in zip(keys, beats, strict=True) if beat is None]:
            self._redis.srem(_WORKERS, *gone)
        return [Heartbeat(**json.loads(beat)) for beat in beats if beat]

    def send(self, job_id: str, language: str, job: Mapping[str, Any]) -> None:
        # argsrepr keeps the program out of Celery's logs.
        self.celery.send_task(TASK, [job], task_id=job_id, queue=queue_of(language), argsrepr="")

    def queued_ids(self, language: str) -> set[str]:
        messages = cast(list[bytes], self._redis.lrange(queue_of(language), 0, -1))
        return {json.loads(message)["headers"]["id"] for message in messages}

    def reply(self, job_id: str, outcomes: list[str]) -> None:
        key = f"{_PREFIX}.replies.{job_id}"
        with self._redis.pipeline() as batch:
            batch.rpush(key, json.dumps(outcomes))
            batch.expire(key, _REPLY_LIFE_SECONDS)
            batch.execute()

    def await_reply(self, job_id: str, seconds: int) -> list[str] | None:
        popped: Any = self._redis.blpop([f"{_PREFIX}.replies.{job_id}"], seconds)
        return json.loads(popped[1]) if popped else None
