# Devices that people buy, for a sensor's `model`. Each has the timing of its factory settings, in
# seconds, and the source of those figures. Range and sensitivity are those of its kind.

aqara-p1:
  kind: motion
  blind: 30
  hold: 32
  source: >-
    https://zigbee2mqtt.io/devices/RTCGQ14LM.html (it clears 2 s after its detection interval) and
    https://dresden-elektronik.github.io/deconz-rest-doc/devices/xiaomi/xiaomi_rtcgq14lm_p1_presence_sensor/ (30 s)
aqara-rtcgq11lm:
  kind: motion
  blind: 60
  hold: 90
  source: https://www.zigbee2mqtt.io/devices/RTCGQ11LM.html
ikea-tradfri:
  kind: motion
  blind: 97
  hold: 180
  source: https://github.com/Koenkk/zigbee2mqtt.io/blob/013af215f9b13e7e221013b44f6afd76e695a0ed/docs/devices/E1525_E1745.md
philips-hue:
  kind: motion
  hold: 10
  source: https://github.com/Koenkk/zigbee2mqtt.io/blob/00c0af2cc2a86ed9d271dc530265e0e9d8dc327a/docs/devices/9290012607.md (its shortest timeout)
fibaro-fgms-001:
  kind: motion
  blind: 8
  hold: 30
  source: https://github.com/zwave-js/node-zwave-js/blob/0fcebf9b6315c37ccf1a218e134c5f5dfc71fb00/packages/config/config/devices/0x010f/fgms001.json (parameters 2 and 6)
aeotec-multisensor-6:
  kind: motion
  hold: 240
  source: https://www.easymanua.ls/aeon-labs/multisensor-6/manual?p=7 (parameter 3)
aeotec-multisensor-7:
  kind: motion
  blind: 30
  hold: 240
  source: https://www.manualslib.com/manual/2954424/Aeotec-Multisensor-7.html?page=12
casas:
  kind: motion
  hold: 1.1
  source: >-
    Measured on the CASAS home of the AL activity learner, where the shortest twentieth of ON
    periods last 1.10 s, and of OFF periods 0.56 s.

# Neither source gives a contact any timer, so these report each change at once.
aqara-contact:
  kind: door
  source: https://github.com/Koenkk/zigbee2mqtt.io/blob/00c0af2cc2a86ed9d271dc530265e0e9d8dc327a/docs/devices/MCCGQ11LM.md
ecolink-contact:
  kind: door
  source: https://github.com/zwave-js/node-zwave-js/blob/014626084edb252fffca4d12ed9ddc59b090b02a/packages/config/config/devices/0x014a/dwzwave25.json

tuya-plug:
  kind: power
  interval: 60
  source: https://zigbee2mqtt.io/devices/TS0121_plug.html (the hub polls it)
aeotec-smart-switch-6:
  kind: power
  interval: 3
  source: https://github.com/zwave-js/node-zwave-js/blob/11df20d8f0fbe2823853fc3f2aac6ead2276e3bf/packages/config/config/devices/0x0086/zw096.json (parameter 111)

# A mat that is wired to a door contact, and so has no timer either.
aqara-mat:
  kind: pressure
  source: https://es.rudd-o.com/en/linux-and-free-software/how-to-turn-your-regular-bed-into-a-smart-bed
