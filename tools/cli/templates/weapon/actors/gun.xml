<!-- Change a number and save while you play. The model, sounds and icon come from the railgun. -->
<Actor extends="base:weapons/railgun">
  <Pickup title="{name}"/>
  <Weapon slot="9" interval="400ms" ammo="{id}" ammo_given="50" loadout="true"
    kill_message="{attacker} got {victim} on the rebound"/>
  <Hitscan remove="true"/>
  <Ricochet damage="40" bounces="3" beam="beam"/>
</Actor>
