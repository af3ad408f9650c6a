<Actor extends="base:weapons/weapon" classname="weapon_grapplinghook">
  <MeshRenderComponent Mesh="models/weapons2/grenadel/grenadel.md3" Color="#90d0ff"/>
  <Pickup title="Hook"/>
  <Weapon slot="1" interval="300ms" action="" cost="0" ammo_given="0" loadout="true" droppable="false" crosshair="dot"
    sounds="sound/weapons/grenade/grenlf1a.wav" kill_message="{attacker} hooked {victim}"/>
  <Grapple hook="hook" rope="rope"/>
</Actor>
