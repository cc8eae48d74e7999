"""What a background run is measured against: FastAPI, and one transaction a request."""

import os
import socket

import uvicorn
from fastapi import FastAPI
from sqlalchemy import text
from sqlalchemy.ext.asyncio import create_async_engine

app = FastAPI()
engine = create_async_engine(os.environ["AYUMI_DATABASE_URL"].replace("postgresql", "postgresql+psycopg", 1))


@app.post("/setup")
async def setup():
    async with engine.begin() as connection:
        await connection.execute(text("CREATE TABLE calls (id SERIAL PRIMARY KEY, input TEXT)"))


@app.post("/call")
async def call(body: dict):
    async with engine.begin() as connection:
        await connection.execute(text("INSERT INTO calls (input) VALUES (:input)"), {"input": str(body)})
    return body


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Ayumi is compared with http://127.0.0.1:{listener.getsockname()[1]}")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
