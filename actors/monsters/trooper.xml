<Actor extends="monsters/monster" classname="monster_trooper">
  <MeshRenderComponent Skin="red"/>
  <Monster title="A trooper"/>
  <Melee/>
  <Ranged weapon="weapons/shotgun" tag="tag_weapon" power="0.3"/>
  <Drops>
    <Drop pickup="pickups/ammo/shells" chance="0.5"/>
  </Drops>
</Actor>
