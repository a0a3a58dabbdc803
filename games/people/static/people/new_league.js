// Offers this device's time zone on a form that has not been sent yet.
const zones = document.querySelector("#id_time_zone");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (!document.querySelector("#id_name").defaultValue && [...zones.options].some((zone) => zone.value === here)) {
  zones.value = here;
}
