/** The release of lit whose behaviour and formats we follow. */
export const litVersion = [22, 1, 8];
