<!-- A monster is this one file. In a map, place it as `monster_{id}`.
     Edit it while you play. Take Melee, Ranged or Drops away, and it loses that. -->
<Actor extends="base:monsters/monster" classname="monster_{id}">
  <!-- Navigation knows its size, and sends it only where it fits. Its feet are 24 below its origin. -->
  <PhysicsComponent>
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <MovementComponent speed="180"/>
  <MeshRenderComponent Skin="red"/>
  <Health initial="120"/>

  <Monster title="{name}" sight="1500" reaction="500ms"/>
  <Hearing range="900"/>
  <Flinch chance="0.5" time="300ms"/>

  <Melee damage="15" reach="24" wind_up="300ms"/>
  <!-- Any weapon will do, one of your own too. With standoff="0" it comes right up to you. -->
  <Ranged weapon="base:weapons/plasma_gun" tag="tag_weapon" power="0.3" burst="300ms" pause="2s" standoff="300"/>

  <Drops>
    <Drop pickup="base:pickups/ammo/cells" chance="1"/>
  </Drops>
  <!-- Add <Flight/> for one that flies. -->
</Actor>
