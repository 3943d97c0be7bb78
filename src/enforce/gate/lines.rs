//! MCP's transport of one message a line, read strictly.
//!
//! The SDK's own reader keeps the last of two equal keys, and by then nobody can tell that there were two.

use std::io;
use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::{JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, ServiceRole, TxJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, mpsc};

use crate::json;

/// How long a message may be, in either direction.
const LONGEST: u64 = 32 << 20;

const BUFFER_BYTES: usize = 64 << 10;

type Output = Arc<Mutex<Box<dyn AsyncWrite + Send + Unpin>>>;

/// One end of a connection.
pub(super) struct Lines<R: ServiceRole> {
    received: mpsc::Receiver<RxJsonRpcMessage<R>>,
    output: Output,
}

impl<R: ServiceRole> Lines<R> {
    pub fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        let output: Output = Arc::new(Mutex::new(Box::new(output)));
        let (sender, received) = mpsc::channel(1);
        tokio::spawn(read::<R>(
            BufReader::with_capacity(BUFFER_BYTES, input),
            sender,
            output.clone(),
        ));
        Self { received, output }
    }
}

impl<R: ServiceRole> Transport<R> for Lines<R> {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<R>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        write(self.output.clone(), message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<R>> {
        self.received.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        // Dropping the stream is what tells a server to leave.
        *self.output.lock().await = Box::new(tokio::io::sink());
        Ok(())
    }
}

async fn write(output: Output, message: impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(&message)?;
    line.push(b'\n');
    let mut output = output.lock().await;
    output.write_all(&line).await?;
    output.flush().await
}

/// Whom to tell that a line was refused.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<IgnoredAny>,
}

async fn read<R: ServiceRole>(
    mut input: BufReader<impl AsyncRead + Unpin>,
    sender: mpsc::Sender<RxJsonRpcMessage<R>>,
    output: Output,
) -> io::Result<()> {
    let mut line = Vec::new();
    loop {
        let parsed = match next_line(&mut input, &mut line).await? {
            None => return Ok(()),
            Some(true) if line.trim_ascii().is_empty() => continue,
            Some(true) => parse::<R>(&line),
            Some(false) => Err(ErrorData::invalid_request(
                format!("the message is longer than {} MiB", LONGEST >> 20),
                None,
            )),
        };
        let message = match parsed {
            Ok(message) => message,
            Err(error) => match serde_json::from_slice(&line).unwrap_or_default() {
                // An answer that cannot be read fails the request that waits for it.
                Envelope { id: id @ Some(_), method: None } if R::IS_CLIENT => {
                    JsonRpcMessage::error(error, id)
                }
                // Servers print all sorts of things.
                _ if R::IS_CLIENT => continue,
                Envelope { id, .. } => {
                    write(output.clone(), TxJsonRpcMessage::<R>::error(error, id)).await?;
                    continue;
                }
            },
        };
        if sender.send(message).await.is_err() {
            return Ok(());
        }
    }
}

fn parse<R: ServiceRole>(line: &[u8]) -> Result<RxJsonRpcMessage<R>, ErrorData> {
    let value = json::parse(line).map_err(|error| ErrorData::parse_error(error.message, None))?;
    serde_json::from_value(value)
        .map_err(|_| ErrorData::invalid_request("this is not one MCP message", None))
}

/// Reads a line and says whether it fitted; one that does not is skipped. `None` is the end of the input.
async fn next_line(
    input: &mut BufReader<impl AsyncRead + Unpin>,
    line: &mut Vec<u8>,
) -> io::Result<Option<bool>> {
    let mut fits = true;
    loop {
        line.clear();
        let length = (&mut *input).take(LONGEST + 1).read_until(b'\n', line).await? as u64;
        if length <= LONGEST || line.ends_with(b"\n") {
            line.truncate(if fits { line.len() } else { 0 });
            return Ok((length > 0).then_some(fits));
        }
        fits = false;
    }
}
