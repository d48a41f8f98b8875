// A reply is a line of JSON, and perhaps an image. This gives null if the viewer has nothing to say.
export async function ask(route, query) {
  const response = await fetch(`${route}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error("The viewer has stopped, or cannot be reached.");
  });
  if (!response.ok) throw new Error(await response.text());
  if (response.status === 204) return null;
  const bytes = new Uint8Array(await response.arrayBuffer());
  const end = bytes.indexOf(10);
  return {facts: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), image: bytes.subarray(end + 1)};
}
